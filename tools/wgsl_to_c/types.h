/* WGSL's types, and their layout in memory. A value is handled as its leaves: its scalars, in
 * order.
 */
#ifndef WGSL_TYPES_H
#define WGSL_TYPES_H

#include "common.h"

/* Where two meet, the earlier one wins. The abstract ones belong to constants alone. */
typedef enum Scalar { F32, U32, I32, BOOL, ABSTRACT_FLOAT, ABSTRACT_INT } Scalar;

typedef enum TypeKind { TYPE_SCALAR, TYPE_VECTOR, TYPE_MATRIX, TYPE_ARRAY, TYPE_STRUCT } TypeKind;

typedef struct Type Type;

typedef struct Member {
    const char *name;
    const Type *type;
    uint32_t first_leaf, offset;
} Member;

struct Type {
    TypeKind kind;
    Scalar scalar;       /* of all but a struct */
    uint32_t count;      /* of components, columns or elements; 0 for an array of any length */
    const Type *element; /* one of those */
    LIST(Member) members;
    uint32_t members_end; /* the size without its padding */
    uint32_t leaves;
    uint32_t size, alignment; /* in words, like all offsets */
    uint32_t longest_array;
};

const Type *scalar_type(Scalar scalar);
/* A count of 1 gives the scalar. */
const Type *vector_type(Scalar scalar, uint32_t count);
const Type *matrix_type(Scalar scalar, uint32_t columns, uint32_t rows);
const Type *array_type(const Type *element, uint32_t count);
/* The same shape, of another scalar. A struct stays as it is. */
const Type *with_scalar(const Type *type, Scalar scalar);

Type *empty_struct(void);
/* A size or an alignment of 0 is the type's own. */
void add_member(Type *structure, const char *name, const Type *type, uint32_t size,
                uint32_t alignment);
const Member *find_member(const Type *structure, const char *name);

/* From one element to the next. */
uint32_t stride_of(const Type *type);

typedef struct Leaf {
    Scalar scalar;
    uint32_t offset;
} Leaf;

Leaf leaf_of(const Type *type, uint32_t index);

static inline bool is_float(Scalar scalar) {
    return scalar == F32 || scalar == ABSTRACT_FLOAT;
}

static inline bool is_abstract(Scalar scalar) {
    return scalar >= ABSTRACT_FLOAT;
}

static inline Scalar concrete_scalar(Scalar scalar) {
    return scalar == ABSTRACT_FLOAT ? F32 : scalar == ABSTRACT_INT ? I32 : scalar;
}

#endif

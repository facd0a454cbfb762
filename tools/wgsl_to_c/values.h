/* What an expression gives: scalars that a type shapes, or the place where those are kept. */
#ifndef WGSL_VALUES_H
#define WGSL_VALUES_H

#include "arithmetic.h"

typedef struct Place Place;

typedef struct Value {
    const Type *type;   /* NULL for a texture, a sampler, or no value */
    Node **leaves;      /* NULL if it has a place instead */
    const Place *place; /* of a reference, a pointer or a texture */
    bool is_pointer;
} Value;

Value blank_value(const Type *type);
Value zero_value(Builder *b, const Type *type);
Value scalar_value(Node *leaf);
Value vector_value(Node *const *leaves, uint32_t count);
Value part_of(Value whole, const Type *type, uint32_t first_leaf);
Value element_of(Value whole, uint32_t index);

/* Gives abstract leaves the type's; any other difference is an error. A NULL type asks for the
 * value's own, made concrete. */
Value fit(Builder *b, Location at, Value value, const Type *type);

/* Applies a function to the leaves of up to three values, of which scalars are repeated. */
typedef Node *LeafFunction(Builder *b, int detail, Node *const *leaves);
Value for_each_leaf(Builder *b, Location at, LeafFunction *function, int detail,
                    const Value *operands, uint32_t count);

/* `symbol` is one of WGSL's binary operators, apart from && and ||. */
Value operate(Builder *b, Location at, const char *symbol, Value x, Value y);
Value select_value(Builder *b, Location at, Value if_false, Value if_true, Value condition);
Value convert_value(Builder *b, Location at, Value value, Scalar type);
Node *dot_product(Builder *b, Value x, Value y);
Value transposed(Value matrix);

#endif

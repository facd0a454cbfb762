#include "types.h"

static uint32_t round_up(uint32_t value, uint32_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static uint32_t greater(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

const Type *scalar_type(Scalar scalar) {
    return vector_type(scalar, 1);
}

const Type *vector_type(Scalar scalar, uint32_t count) {
    static Type made[ABSTRACT_INT + 1][4];
    made[scalar][count - 1] = (Type){.kind = count == 1 ? TYPE_SCALAR : TYPE_VECTOR,
                                     .scalar = scalar,
                                     .count = count,
                                     .element = count == 1 ? NULL : scalar_type(scalar),
                                     .leaves = count,
                                     .size = count,
                                     .alignment = count == 3 ? 4 : count};
    return &made[scalar][count - 1];
}

static Type *repeated(TypeKind kind, const Type *element, uint32_t count) {
    return NEW(Type, .kind = kind, .scalar = element->scalar, .count = count, .element = element,
               .leaves = count * element->leaves, .alignment = element->alignment,
               .size = count * round_up(element->size, element->alignment));
}

const Type *matrix_type(Scalar scalar, uint32_t columns, uint32_t rows) {
    return repeated(TYPE_MATRIX, vector_type(scalar, rows), columns);
}

const Type *array_type(const Type *element, uint32_t count) {
    Type *type = repeated(TYPE_ARRAY, element, count);
    type->longest_array = greater(count, element->longest_array);
    return type;
}

const Type *with_scalar(const Type *type, Scalar scalar) {
    if (type->kind == TYPE_STRUCT || type->scalar == scalar)
        return type;
    if (type->kind == TYPE_ARRAY)
        return array_type(with_scalar(type->element, scalar), type->count);
    return type->kind == TYPE_MATRIX ? matrix_type(scalar, type->count, type->element->count)
                                     : vector_type(scalar, type->count);
}

Type *empty_struct(void) {
    return NEW(Type, .kind = TYPE_STRUCT, .alignment = 1);
}

void add_member(Type *structure, const char *name, const Type *type, uint32_t size,
                uint32_t alignment) {
    alignment = alignment ? alignment : type->alignment;
    const uint32_t offset = round_up(structure->members_end, alignment);
    PUSH(structure->members, (Member){name, type, structure->leaves, offset});
    structure->members_end = offset + (size ? size : type->size);
    structure->leaves += type->leaves;
    structure->alignment = greater(structure->alignment, alignment);
    structure->size = round_up(structure->members_end, structure->alignment);
    structure->longest_array = greater(structure->longest_array, type->longest_array);
}

const Member *find_member(const Type *structure, const char *name) {
    for (uint32_t i = 0; i < structure->members.count; i++)
        if (same(structure->members.items[i].name, name))
            return &structure->members.items[i];
    return NULL;
}

uint32_t stride_of(const Type *type) {
    return round_up(type->element->size, type->element->alignment);
}

Leaf leaf_of(const Type *type, uint32_t index) {
    if (type->kind == TYPE_SCALAR)
        return (Leaf){type->scalar, 0};
    if (type->kind != TYPE_STRUCT) {
        Leaf leaf = leaf_of(type->element, index % type->element->leaves);
        leaf.offset += index / type->element->leaves * stride_of(type);
        return leaf;
    }
    const Member *member = &type->members.items[type->members.count - 1];
    while (member->first_leaf > index)
        member--;
    Leaf leaf = leaf_of(member->type, index - member->first_leaf);
    leaf.offset += member->offset;
    return leaf;
}

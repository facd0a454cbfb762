#include "values.h"

Value blank_value(const Type *type) {
    return (Value){.type = type, .leaves = allocate(type->leaves * sizeof(Node *))};
}

Value zero_value(Builder *b, const Type *type) {
    const Value value = blank_value(type);
    for (uint32_t i = 0; i < type->leaves; i++)
        value.leaves[i] = constant(b, leaf_of(type, i).scalar, 0);
    return value;
}

Value scalar_value(Node *leaf) {
    return vector_value(&leaf, 1);
}

Value vector_value(Node *const *leaves, uint32_t count) {
    return (Value){.type = vector_type(leaves[0]->type, count),
                   .leaves = copy_of(leaves, count * sizeof(Node *))};
}

Value part_of(Value whole, const Type *type, uint32_t first_leaf) {
    return (Value){.type = type, .leaves = whole.leaves + first_leaf};
}

Value element_of(Value whole, uint32_t index) {
    return part_of(whole, whole.type->element, index * whole.type->element->leaves);
}

Value fit(Builder *b, Location at, Value value, const Type *type) {
    if (value.place)
        return value;
    if (!value.type)
        fail(at, "this gives no value");
    if (!type)
        type = with_scalar(value.type, concrete_scalar(value.type->scalar));
    if (type->kind != value.type->kind || type->leaves != value.type->leaves)
        fail(at, "the value does not have the type that is expected here");
    const Value fitted = blank_value(type);
    for (uint32_t i = 0; i < type->leaves; i++) {
        const Scalar has = value.leaves[i]->type, wanted = leaf_of(type, i).scalar;
        if (has != wanted && has != ABSTRACT_INT && !(has == ABSTRACT_FLOAT && wanted == F32))
            fail(at, "the value does not have the scalar type that is expected here");
        fitted.leaves[i] = convert(b, value.leaves[i], wanted);
    }
    return fitted;
}

Value for_each_leaf(Builder *b, Location at, LeafFunction *function, int detail,
                    const Value *operands, uint32_t count) {
    const Type *shape = scalar_type(F32);
    for (uint32_t i = 0; i < count; i++) {
        if (!operands[i].leaves)
            fail(at, "an operand is not a value");
        if (operands[i].type->kind == TYPE_SCALAR)
            continue;
        if (shape->kind != TYPE_SCALAR && shape->leaves != operands[i].type->leaves)
            fail(at, "the operands differ in size");
        shape = operands[i].type;
    }
    Value result = blank_value(shape);
    Scalar common = ABSTRACT_INT;
    for (uint32_t leaf = 0; leaf < shape->leaves; leaf++) {
        Node *leaves[3] = {0};
        for (uint32_t i = 0; i < count; i++)
            leaves[i] = operands[i].leaves[operands[i].type->kind == TYPE_SCALAR ? 0 : leaf];
        result.leaves[leaf] = function(b, detail, leaves);
        common = result.leaves[leaf]->type < common ? result.leaves[leaf]->type : common;
    }
    result.type = with_scalar(shape, common);
    return fit(b, at, result, result.type);
}

static Node *binary_leaf(Builder *b, int op, Node *const *leaves) {
    return binary(b, (Op)op, leaves[0], leaves[1]);
}

static Node *remainder_leaf(Builder *b, int unused, Node *const *leaves) {
    (void)unused;
    Node *x = leaves[0], *y = leaves[1];
    const uint32_t bits = is_constant(y) && !is_float(y->type) ? constant_bits(y) : 0;
    if (x->type == U32 && bits && (bits & (bits - 1)) == 0)
        return with_u32(b, OP_AND, x, bits - 1);
    Node *quotient = binary(b, OP_DIV, x, y);
    if (is_float(quotient->type))
        return binary(b, OP_SUB, x, binary(b, OP_MUL, unary(b, OP_TRUNC, quotient), y));
    Node *zero = constant(b, quotient->type, 0);
    return choose(b, binary(b, OP_SUB, x, binary(b, OP_MUL, quotient, y)), zero,
                  binary(b, OP_EQ, y, zero));
}

static Node *select_leaf(Builder *b, int unused, Node *const *leaves) {
    (void)unused;
    return choose(b, leaves[0], leaves[1], leaves[2]);
}

static Node *convert_leaf(Builder *b, int type, Node *const *leaves) {
    return convert(b, leaves[0], (Scalar)type);
}

Value select_value(Builder *b, Location at, Value if_false, Value if_true, Value condition) {
    return for_each_leaf(b, at, select_leaf, 0, (Value[]){if_false, if_true, condition}, 3);
}

Value convert_value(Builder *b, Location at, Value value, Scalar type) {
    return for_each_leaf(b, at, convert_leaf, (int)type, &value, 1);
}

Node *dot_product(Builder *b, Value x, Value y) {
    Node *sum = binary(b, OP_MUL, x.leaves[0], y.leaves[0]);
    for (uint32_t i = 1; i < x.type->leaves; i++)
        sum = binary(b, OP_ADD, sum, binary(b, OP_MUL, x.leaves[i], y.leaves[i]));
    return sum;
}

Value transposed(Value matrix) {
    const uint32_t columns = matrix.type->count, rows = matrix.type->element->count;
    const Value result = blank_value(matrix_type(matrix.type->scalar, rows, columns));
    for (uint32_t i = 0; i < rows * columns; i++)
        result.leaves[i] = matrix.leaves[i % columns * rows + i / columns];
    return result;
}

static Value row_times_matrix(Builder *b, Location at, Value row, Value matrix) {
    if (row.type->count != matrix.type->element->count)
        fail(at, "the sizes in this product do not match");
    Node *leaves[4] = {dot_product(b, row, element_of(matrix, 0))};
    for (uint32_t i = 1; i < matrix.type->count; i++)
        leaves[i] = dot_product(b, row, element_of(matrix, i));
    return vector_value(leaves, matrix.type->count);
}

static Value matrix_product(Builder *b, Location at, Value x, Value y) {
    if (x.type->kind == TYPE_VECTOR)
        return row_times_matrix(b, at, x, y);
    if (y.type->kind == TYPE_VECTOR)
        return row_times_matrix(b, at, y, transposed(x));
    const uint32_t rows = x.type->element->count;
    Value product = blank_value(matrix_type(F32, y.type->count, rows));
    for (uint32_t i = 0; i < y.type->count; i++)
        memcpy(product.leaves + i * rows, matrix_product(b, at, x, element_of(y, i)).leaves,
               rows * sizeof(Node *));
    return convert_value(b, at, product, F32);
}

Value operate(Builder *b, Location at, const char *symbol, Value x, Value y) {
    static const struct {
        const char *symbol;
        Op op;
    } operators[] = {{"+", OP_ADD}, {"-", OP_SUB}, {"*", OP_MUL},  {"/", OP_DIV},  {"&", OP_AND},
                     {"|", OP_OR},  {"^", OP_XOR}, {"<<", OP_SHL}, {">>", OP_SHR}, {"==", OP_EQ},
                     {"!=", OP_NE}, {"<", OP_LT},  {"<=", OP_LE}};
    if (!x.leaves || !y.leaves || x.type->kind > TYPE_MATRIX || y.type->kind > TYPE_MATRIX)
        fail(at, "'%s' takes scalars, vectors and matrices", symbol);
    const bool shifts = same(symbol, "<<") || same(symbol, ">>");
    if (!shifts && x.type->scalar != y.type->scalar && !is_abstract(x.type->scalar) &&
        !is_abstract(y.type->scalar))
        fail(at, "the operands of '%s' differ in type", symbol);
    if (same(symbol, "*") && x.type->kind != TYPE_SCALAR && y.type->kind != TYPE_SCALAR &&
        (x.type->kind == TYPE_MATRIX || y.type->kind == TYPE_MATRIX))
        return matrix_product(b, at, x, y);
    if (same(symbol, ">") || same(symbol, ">="))
        return operate(b, at, symbol[1] ? "<=" : "<", y, x);
    if (same(symbol, "%"))
        return for_each_leaf(b, at, remainder_leaf, 0, (Value[]){x, y}, 2);
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (same(symbol, operators[i].symbol))
            return for_each_leaf(b, at, binary_leaf, (int)operators[i].op, (Value[]){x, y}, 2);
    fail(at, "'%s' is not an operator", symbol);
}

#include "arithmetic.h"

#include <math.h>

static Node *operation(Builder *b, Op op, Scalar type, Node *x, Node *y, Node *z) {
    return add_node(b, (Node){.op = op, .type = type, .arguments = {x, y, z}});
}

static bool equals(const Node *x, double value) {
    return is_constant(x) && x->constant == value;
}

static Scalar common_type(const Node *x, const Node *y) {
    return x->type < y->type ? x->type : y->type;
}

uint32_t constant_bits(const Node *x) {
    if (!is_float(x->type))
        return (uint32_t)(int64_t)x->constant;
    const float value = (float)x->constant;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* ---- Conversions ---- */

static double saturated(double value, Scalar type) {
    if (type == U32)
        return fmin(fmax(trunc(value), 0), 4294967040.0);
    return type == I32 ? fmin(fmax(trunc(value), -2147483648.0), 2147483520.0) : value;
}

Node *convert(Builder *b, Node *x, Scalar type) {
    if (x->type == type)
        return x;
    if (is_constant(x))
        return constant(b, type, is_float(x->type) ? saturated(x->constant, type) : x->constant);
    if (type == BOOL)
        return binary(b, OP_NE, x, constant(b, x->type, 0));
    if (x->type == BOOL)
        return choose(b, constant(b, type, 0), constant(b, type, 1), x);
    if (type != F32 && x->type != F32)
        return reinterpret(b, x, type);
    return operation(b,
                     type == F32   ? OP_TO_F32
                     : type == U32 ? OP_TO_U32
                                   : OP_TO_I32,
                     type, x, NULL, NULL);
}

Node *reinterpret(Builder *b, Node *x, Scalar type) {
    x = convert(b, x, concrete_scalar(x->type));
    if (x->type == type)
        return x;
    if (x->op == OP_BITCAST)
        return reinterpret(b, x->arguments[0], type);
    if (x->op == OP_LOAD && !x->memory->writable && x->memory->kind == MEMORY_BUFFER)
        return add_node(b, (Node){.op = OP_LOAD,
                                  .type = type,
                                  .arguments = {x->arguments[0]},
                                  .offset = x->offset,
                                  .memory = x->memory});
    if (is_constant(x)) {
        const uint32_t bits = constant_bits(x);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (type != F32 || value == 0 || isnormal(value))
            return constant(b, type, type == F32 ? (double)value : (double)bits);
    }
    return operation(b, OP_BITCAST, type, x, NULL, NULL);
}

/* ---- One operand ---- */

static double fold_unary(Op op, const Node *x) {
    switch (op) {
    case OP_NEG:
        return 0 - x->constant;
    case OP_ABS:
        return fabs(x->constant);
    case OP_SQRT:
        return sqrt(x->constant);
    case OP_FLOOR:
        return floor(x->constant);
    case OP_CEIL:
        return ceil(x->constant);
    case OP_ROUND:
        return rint(x->constant);
    case OP_TRUNC:
        return trunc(x->constant);
    case OP_COUNT_ONES:
        return __builtin_popcount(constant_bits(x));
    default:
        return x->constant == 0 ? 32 : __builtin_ctz(constant_bits(x));
    }
}

Node *unary(Builder *b, Op op, Node *x) {
    if (op >= OP_SQRT && op <= OP_TRUNC && x->type == ABSTRACT_INT)
        x = convert(b, x, ABSTRACT_FLOAT);
    if (is_constant(x))
        return constant(b, x->type, fold_unary(op, x));
    if (op == OP_NEG && x->op == OP_NEG)
        return x->arguments[0];
    if (op == OP_ABS && x->type != F32)
        return x->type == U32 ? x : binary(b, OP_MAX, x, unary(b, OP_NEG, x));
    return operation(b, op, x->type, x, NULL, NULL);
}

Node *invert(Builder *b, Node *x) {
    return binary(b, OP_XOR, x, constant(b, x->type, -1));
}

/* ---- Two operands ---- */

static bool compares(Op op) {
    return op >= OP_EQ && op <= OP_LE;
}

static double fold_integers(Op op, Scalar type, int64_t x, int64_t y) {
    uint64_t bits;
    switch (op) {
    case OP_MUL:
        bits = (uint64_t)x * (uint64_t)y;
        break;
    case OP_DIV:
        bits = (uint64_t)(y ? x / y : x);
        break;
    case OP_AND:
        bits = (uint64_t)(x & y);
        break;
    case OP_OR:
        bits = (uint64_t)(x | y);
        break;
    case OP_XOR:
        bits = (uint64_t)(x ^ y);
        break;
    case OP_SHL:
        bits = (uint64_t)x << y;
        break;
    default:
        bits = (uint64_t)(x >> y);
        break;
    }
    return type == ABSTRACT_INT ? (double)(int64_t)bits : (double)(uint32_t)bits;
}

static double fold_binary(Op op, Scalar type, double x, double y) {
    switch (op) {
    case OP_ADD:
        return x + y;
    case OP_SUB:
        return x - y;
    case OP_EQ:
        return x == y;
    case OP_NE:
        return x != y;
    case OP_LT:
        return x < y;
    case OP_LE:
        return x <= y;
    case OP_MIN:
        return fmin(x, y);
    case OP_MAX:
        return fmax(x, y);
    default:
        if (is_float(type))
            return op == OP_MUL ? x * y : x / y;
        return fold_integers(op, type, (int64_t)x, (int64_t)y);
    }
}

/* Its logarithm, or INT32_MIN. */
static int power_of_two(const Node *x) {
    int exponent;
    return is_constant(x) && frexp(x->constant, &exponent) == 0.5 ? exponent - 1 : INT32_MIN;
}

/* A global id over the workgroup's size is the workgroup's id, which is uniform. Or else NULL. */
static Node *group_of(const Node *id, const Node *shift) {
    if (id->op != OP_ADD || id->arguments[1]->bound != 1u << constant_bits(shift))
        return NULL;
    const Node *first = id->arguments[0];
    return first->op == OP_SHL && first->arguments[1] == shift &&
                   first->arguments[0]->op == OP_INPUT
               ? first->arguments[0]
               : NULL;
}

/* NULL if the constant `y` allows nothing simpler. WGSL lets us take every float to be finite. */
static Node *simplify(Builder *b, Op op, Node *x, Node *y) {
    const bool is_zero = y->constant == 0;
    const bool is_all = y == constant(b, y->type, -1);
    const int shift = power_of_two(y);
    switch (op) {
    case OP_SUB:
        return binary(b, OP_ADD, x, unary(b, OP_NEG, y));
    case OP_ADD:
        if (x->type != F32 && x->op == OP_ADD && is_constant(x->arguments[1]))
            return binary(b, OP_ADD, x->arguments[0], binary(b, OP_ADD, x->arguments[1], y));
        return is_zero ? x : NULL;
    case OP_MUL:
        if (x->type != F32 && shift >= 0)
            return with_u32(b, OP_SHL, x, (uint32_t)shift);
        return is_zero ? y : shift == 0 ? x : NULL;
    case OP_DIV:
        if (x->type == F32 && shift > -100 && shift < 100)
            return binary(b, OP_MUL, x, constant(b, F32, 1 / y->constant));
        if (x->type == U32 && shift >= 0)
            return with_u32(b, OP_SHR, x, (uint32_t)shift);
        return x->type != F32 && is_zero ? x : NULL;
    case OP_AND:
        return is_zero ? y : is_all ? x : NULL;
    case OP_OR:
        return is_zero ? x : is_all ? y : NULL;
    case OP_XOR:
        if (x->op == OP_XOR && x->arguments[1] == y)
            return x->arguments[0];
        return is_zero ? x : NULL;
    case OP_SHR:
        return is_zero ? x : group_of(x, y);
    case OP_SHL:
        return is_zero ? x : NULL;
    default:
        return NULL;
    }
}

static Node *fuse(Builder *b, Op op, Node *x, Node *y) {
    if (y->op == OP_MUL) {
        Node *factor = op == OP_SUB ? unary(b, OP_NEG, y->arguments[1]) : y->arguments[1];
        return fused_multiply_add(b, y->arguments[0], factor, x);
    }
    return fused_multiply_add(b, x->arguments[0], x->arguments[1],
                              op == OP_SUB ? unary(b, OP_NEG, y) : y);
}

static bool commutes(Op op) {
    return op == OP_ADD || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR ||
           op == OP_EQ || op == OP_NE || op == OP_MIN || op == OP_MAX;
}

Node *binary(Builder *b, Op op, Node *x, Node *y) {
    if (op == OP_SHL || op == OP_SHR) {
        y = with_u32(b, OP_AND, convert(b, y, U32), x->type == ABSTRACT_INT ? 63 : 31);
        if (!is_constant(y))
            x = convert(b, x, concrete_scalar(x->type));
    } else {
        const Scalar type = common_type(x, y);
        x = convert(b, x, type);
        y = convert(b, y, type);
    }
    if (x->type == BOOL && (op == OP_EQ || op == OP_NE))
        return binary(b, OP_XOR, x, op == OP_EQ ? invert(b, y) : y);
    const Scalar result = compares(op) ? BOOL : x->type;
    if (is_constant(x) && is_constant(y))
        return constant(b, result, fold_binary(op, x->type, x->constant, y->constant));
    /* With the constant second, min and max also turn a NaN into it, as GPUs do. */
    if (is_constant(x) && commutes(op))
        return binary(b, op, y, x);
    Node *simpler = is_constant(y) ? simplify(b, op, x, y) : NULL;
    if (simpler)
        return simpler;
    if (result == F32 && (op == OP_ADD || op == OP_SUB) && (x->op == OP_MUL || y->op == OP_MUL))
        return fuse(b, op, x, y);
    return operation(b, op, result, x, y, NULL);
}

/* ---- Three operands ---- */

Node *fused_multiply_add(Builder *b, Node *x, Node *y, Node *z) {
    x = convert(b, x, F32);
    y = convert(b, y, F32);
    z = convert(b, z, F32);
    if (is_constant(x) && is_constant(y) && is_constant(z))
        return constant(b, F32, fmaf((float)x->constant, (float)y->constant, (float)z->constant));
    return equals(x, 0) || equals(y, 0) ? z : operation(b, OP_FMA, F32, x, y, z);
}

Node *choose(Builder *b, Node *if_false, Node *if_true, Node *condition) {
    Scalar type = common_type(if_false, if_true);
    if (is_constant(condition))
        return convert(b, condition->constant != 0 ? if_true : if_false, type);
    type = concrete_scalar(type);
    if_false = convert(b, if_false, type);
    if_true = convert(b, if_true, type);
    if (if_false == if_true)
        return if_true;
    if (type == BOOL)
        return binary(b, OP_OR, binary(b, OP_AND, if_false, invert(b, condition)),
                      binary(b, OP_AND, if_true, condition));
    if (condition->op == OP_XOR && is_constant(condition->arguments[1]))
        return choose(b, if_true, if_false, condition->arguments[0]);
    return operation(b, OP_SELECT, type, if_false, if_true, condition);
}

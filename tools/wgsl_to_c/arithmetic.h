/* Builds operations on scalars, as simple as their constants allow. A product that is added to
 * something is fused here, so that no C compiler's choice changes a picture. */
#ifndef WGSL_ARITHMETIC_H
#define WGSL_ARITHMETIC_H

#include "ir.h"

Node *unary(Builder *b, Op op, Node *x);
/* An abstract operand takes the other's type. */
Node *binary(Builder *b, Op op, Node *x, Node *y);
Node *fused_multiply_add(Builder *b, Node *x, Node *y, Node *z);
Node *choose(Builder *b, Node *if_false, Node *if_true, Node *condition);
Node *invert(Builder *b, Node *x);
Node *convert(Builder *b, Node *x, Scalar type);
Node *reinterpret(Builder *b, Node *x, Scalar type);
uint32_t constant_bits(const Node *x);

static inline Node *with_u32(Builder *b, Op op, Node *x, uint32_t y) {
    return binary(b, op, x, constant(b, U32, y));
}

#endif

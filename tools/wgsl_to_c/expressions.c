#include "lowering.h"

#include <stdlib.h>

static Value number(Builder *b, const Expression *e) {
    const bool hexadecimal = e->text[1] == 'x' || e->text[1] == 'X';
    char *suffix;
    const double value = strtod(e->text, &suffix);
    const bool whole = !strpbrk(e->text, hexadecimal ? ".pP" : ".eE");
    if (!*suffix)
        return scalar_value(constant(b, whole ? ABSTRACT_INT : ABSTRACT_FLOAT, value));
    if (same(suffix, "f"))
        return scalar_value(constant(b, F32, value));
    if (!whole || value > UINT32_MAX || (!same(suffix, "u") && !same(suffix, "i")))
        fail(e->at, "the number %s is not supported", e->text);
    return scalar_value(constant(b, *suffix == 'u' ? U32 : I32, value));
}

static Value named_value(Lowering *l, const Expression *e) {
    const Symbols *symbols = &l->frame->symbols;
    for (uint32_t i = symbols->count; i-- > 0;)
        if (same(symbols->items[i].name, e->text))
            return symbols->items[i].value;
    if (same(e->text, "true") || same(e->text, "false"))
        return scalar_value(constant(l->b, BOOL, same(e->text, "true")));
    return global_value(l, e);
}

/* A pointer stands for what it points to, before a member or an index. */
static Value whole_of(Lowering *l, const Expression *e) {
    Value whole = evaluate_reference(l, e->operands.items[0]);
    whole.is_pointer = false;
    if (!whole.type)
        fail(blame(l, e->at), "this has no parts");
    return whole;
}

static Value swizzle(Lowering *l, const Expression *e, Value vector) {
    static const char letters[] = "xyzwrgba";
    const uint32_t count = (uint32_t)strlen(e->text);
    Node *leaves[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *letter = strchr(letters, e->text[i]);
        const uint32_t index = letter ? (uint32_t)(letter - letters) % 4 : 4;
        if (vector.type->kind != TYPE_VECTOR || count > 4 || index >= vector.type->count)
            fail(blame(l, e->at), "there is no member %s", e->text);
        const Value component = index_into(l->b, e->at, vector, constant(l->b, U32, index));
        if (count == 1)
            return component;
        leaves[i] = load(l->b, e->at, component).leaves[0];
    }
    return vector_value(leaves, count);
}

static Value member(Lowering *l, const Expression *e) {
    const Value whole = whole_of(l, e);
    const Member *found = find_member(whole.type, e->text);
    return found ? member_of(whole, found) : swizzle(l, e, whole);
}

static Node *scalar_of(Lowering *l, const Expression *e) {
    const Value value = evaluate(l, e);
    if (!value.leaves || value.type->kind != TYPE_SCALAR)
        fail(blame(l, e->at), "this must be a scalar");
    return value.leaves[0];
}

Node *evaluate_condition(Lowering *l, const Expression *e) {
    Node *condition = scalar_of(l, e);
    if (condition->type != BOOL)
        fail(e->at, "a condition must be a bool");
    return condition;
}

static Node *negate_leaf(Builder *b, int symbol, Node *const *leaves) {
    return symbol == '-' ? unary(b, OP_NEG, leaves[0]) : invert(b, leaves[0]);
}

static Value unary_operation(Lowering *l, const Expression *e) {
    if (*e->text != '&' && *e->text != '*') {
        const Value operand = evaluate(l, e->operands.items[0]);
        return for_each_leaf(l->b, e->at, negate_leaf, *e->text, &operand, 1);
    }
    Value value = evaluate_reference(l, e->operands.items[0]);
    if (!value.place || value.is_pointer != (*e->text == '*'))
        fail(e->at, "'%s' needs a %s", e->text, *e->text == '*' ? "pointer" : "variable");
    value.is_pointer = !value.is_pointer;
    return value;
}

/* Whether it may take time or have effects, and so is worth a branch. */
static bool is_costly(const Lowering *l, const Expression *e) {
    bool costly = e->kind == EXPRESSION_INDEX;
    if (e->kind == EXPRESSION_CALL) {
        const Declaration *found = find_declaration(l, e->text);
        costly = starts_with(e->text, "atomic") || (found && found->type);
    }
    for (uint32_t i = 0; i < e->operands.count && !costly; i++)
        costly = is_costly(l, e->operands.items[i]);
    return costly;
}

static Node *short_circuit(Lowering *l, const Expression *e) {
    const bool is_and = *e->text == '&';
    const Expression *right = e->operands.items[1];
    Node *left = evaluate_condition(l, e->operands.items[0]);
    if (is_constant(left))
        return (left->constant != 0) == is_and ? evaluate_condition(l, right) : left;
    if (!is_costly(l, right))
        return binary(l->b, is_and ? OP_AND : OP_OR, left, evaluate_condition(l, right));
    Variable *result = new_variable(l->b, left);
    Node *branch = begin_if(l->b, is_and ? left : invert(l->b, left));
    write_variable(l->b, &result, evaluate_condition(l, right));
    end_if(l->b, branch);
    return read_variable(l->b, result);
}

static Value binary_operation(Lowering *l, const Expression *e) {
    if (same(e->text, "&&") || same(e->text, "||"))
        return scalar_value(short_circuit(l, e));
    const Value left = evaluate(l, e->operands.items[0]);
    return operate(l->b, blame(l, e->at), e->text, left, evaluate(l, e->operands.items[1]));
}

static Value call(Lowering *l, const Expression *e) {
    if (same(e->text, "traceRays"))
        return call_traversal(l, e);
    Values arguments = {0};
    for (uint32_t i = 0; i < e->operands.count; i++)
        PUSH(arguments, evaluate(l, e->operands.items[i]));
    const Declaration *found = find_declaration(l, e->text);
    if (found && found->kind == DECLARATION_FUNCTION)
        return call_function(l, e->at, found, arguments);
    Value result = {0};
    if (!call_constructor(l, e, arguments, &result) && !call_builtin(l, e, arguments, &result))
        fail(e->at, "the function %s is unknown or not supported", e->text);
    return result;
}

Value evaluate_reference(Lowering *l, const Expression *e) {
    switch (e->kind) {
    case EXPRESSION_NUMBER:
        return number(l->b, e);
    case EXPRESSION_NAME:
        return named_value(l, e);
    case EXPRESSION_CALL:
        return call(l, e);
    case EXPRESSION_UNARY:
        return unary_operation(l, e);
    case EXPRESSION_BINARY:
        return binary_operation(l, e);
    case EXPRESSION_MEMBER:
        return member(l, e);
    default: {
        const Value whole = whole_of(l, e);
        return index_into(l->b, blame(l, e->at), whole, scalar_of(l, e->operands.items[1]));
    }
    }
}

Value evaluate(Lowering *l, const Expression *e) {
    return load(l->b, e->at, evaluate_reference(l, e));
}

#include "lowering.h"

static void lower_statements(Lowering *l, Statements list);

static void lower_block(Lowering *l, Statements list) {
    const uint32_t outer = l->frame->symbols.count;
    lower_statements(l, list);
    l->frame->symbols.count = outer;
}

/* How many of these statements there are, apart from those that an inner loop or switch takes. */
static uint32_t count_of(Statements list, StatementKind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const Statement *s = list.items[i];
        if ((s->kind == STATEMENT_LOOP && kind != STATEMENT_RETURN) ||
            (s->kind == STATEMENT_SWITCH && kind == STATEMENT_BREAK))
            continue;
        count += (s->kind == kind) + count_of(s->body, kind) + count_of(s->otherwise, kind);
    }
    return count;
}

static void lower_declaration(Lowering *l, const Statement *s) {
    const Type *type = resolve_type(l, s->type);
    const bool is_variable = same(s->keyword, "var");
    Value value = s->value ? evaluate(l, s->value) : (Value){.type = type};
    if (!s->value && !(type && is_variable))
        fail(s->at, "%s needs a value", s->name);
    if (s->value && (type || !same(s->keyword, "const")))
        value = fit(l->b, s->at, value, type);
    if (is_variable && value.place)
        fail(s->at, "a var cannot hold a pointer or a texture");
    PUSH(l->frame->symbols, (Symbol){s->name, is_variable ? declare_variable(l->b, value) : value});
}

static void lower_assignment(Lowering *l, const Statement *s) {
    const Value target = evaluate_reference(l, s->target);
    const Value old = *s->keyword ? load(l->b, s->at, target) : (Value){0};
    const Value value = evaluate(l, s->value);
    store(l->b, s->at, target, *s->keyword ? operate(l->b, s->at, s->keyword, old, value) : value);
}

/* ---- Branches ---- */

static void lower_if(Lowering *l, const Statement *s) {
    Node *condition = evaluate_condition(l, s->value);
    if (is_constant(condition)) {
        lower_block(l, condition->constant != 0 ? s->body : s->otherwise);
        return;
    }
    Node *branch = begin_if(l->b, condition);
    lower_block(l, s->body);
    begin_else(l->b, branch);
    lower_block(l, s->otherwise);
    end_if(l->b, branch);
}

static Node *case_matches(Lowering *l, const Statement *s, Value selector, bool as_default) {
    Node *matches = constant(l->b, BOOL, as_default && s->is_default);
    for (uint32_t i = 0; i < s->selectors.count && !as_default; i++) {
        const Value value = evaluate(l, s->selectors.items[i]);
        matches =
            binary(l->b, OP_OR, matches, operate(l->b, s->at, "==", selector, value).leaves[0]);
    }
    return matches;
}

/* Goes through the cases twice: for their selectors, and then for the default. */
static void lower_cases(Lowering *l, Statements cases, Value selector, uint32_t step) {
    if (step == 2 * cases.count)
        return;
    const Statement *s = cases.items[step % cases.count];
    Node *matches = case_matches(l, s, selector, step >= cases.count);
    if (is_constant(matches)) {
        if (matches->constant != 0)
            lower_block(l, s->body);
        else
            lower_cases(l, cases, selector, step + 1);
        return;
    }
    Node *branch = begin_if(l->b, matches);
    lower_block(l, s->body);
    begin_else(l->b, branch);
    lower_cases(l, cases, selector, step + 1);
    end_if(l->b, branch);
}

static void lower_switch(Lowering *l, const Statement *s) {
    const Value selector = evaluate(l, s->value);
    Region *outer = l->frame->breaks;
    const bool breaks = count_of(s->body, STATEMENT_BREAK) > 0;
    if (breaks)
        l->frame->breaks = begin_region(l->b, REGION_BLOCK);
    lower_cases(l, s->body, selector, 0);
    if (breaks)
        end_region(l->b);
    l->frame->breaks = outer;
}

/* ---- Loops ---- */

static void leave_unless(Builder *b, Region *loop, Node *condition) {
    if (condition == constant(b, BOOL, 1))
        return;
    Node *branch = begin_if(b, invert(b, condition));
    add_exit(b, loop);
    end_if(b, branch);
}

static void lower_loop(Lowering *l, const Statement *s) {
    Frame *frame = l->frame;
    const Frame outer = *frame;
    frame->breaks = begin_region(l->b, REGION_LOOP);
    if (s->value)
        leave_unless(l->b, frame->breaks, evaluate_condition(l, s->value));
    if (count_of(s->body, STATEMENT_CONTINUE)) {
        frame->continues = begin_region(l->b, REGION_BLOCK);
        lower_block(l, s->body);
        end_region(l->b);
    } else {
        lower_statements(l, s->body);
    }
    lower_statements(l, s->otherwise);
    end_region(l->b);
    frame->symbols.count = outer.symbols.count;
    frame->breaks = outer.breaks;
    frame->continues = outer.continues;
}

static void leave(Lowering *l, const Statement *s, Region *target) {
    if (!target)
        fail(s->at, "there is nothing here for this statement to leave");
    add_exit(l->b, target);
}

/* ---- Functions ---- */

static void lower_return(Lowering *l, const Statement *s) {
    Frame *frame = l->frame;
    if (s->value) {
        const Value value = evaluate(l, s->value);
        if (frame->body)
            store(l->b, s->at, frame->result, value);
        else
            frame->result =
                frame->result_type ? fit(l->b, s->at, value, frame->result_type) : value;
    }
    if (frame->body)
        add_exit(l->b, frame->body);
}

static void lower_statement(Lowering *l, const Statement *s) {
    switch (s->kind) {
    case STATEMENT_DECLARE:
        lower_declaration(l, s);
        break;
    case STATEMENT_ASSIGN:
        lower_assignment(l, s);
        break;
    case STATEMENT_EVALUATE:
        evaluate(l, s->value);
        break;
    case STATEMENT_IF:
        lower_if(l, s);
        break;
    case STATEMENT_SWITCH:
        lower_switch(l, s);
        break;
    case STATEMENT_LOOP:
        lower_loop(l, s);
        break;
    case STATEMENT_BREAK:
        leave(l, s, l->frame->breaks);
        break;
    case STATEMENT_CONTINUE:
        leave(l, s, l->frame->continues);
        break;
    case STATEMENT_DISCARD:
        leave(l, s, l->discards);
        break;
    case STATEMENT_RETURN:
        lower_return(l, s);
        break;
    default:
        lower_block(l, s->body);
        break;
    }
}

static void lower_statements(Lowering *l, Statements list) {
    for (uint32_t i = 0; i < list.count && !l->b->current->ended; i++)
        lower_statement(l, list.items[i]);
}

static bool returns_early(Statements body) {
    const bool at_end = body.count && body.items[body.count - 1]->kind == STATEMENT_RETURN;
    return count_of(body, STATEMENT_RETURN) > (uint32_t)at_end;
}

Value inline_function(Lowering *l, Location at, const Declaration *function, Values arguments) {
    Frame *caller = l->frame, frame = {.function = function, .caller = caller, .called_at = at};
    at = blame(l, at);
    for (const Frame *outer = caller; outer; outer = outer->caller)
        if (outer->function == function)
            fail(at, "%s calls itself", function->name);
    if (arguments.count != function->fields.count)
        fail(at, "%s takes %u arguments", function->name, function->fields.count);
    l->frame = &frame;
    frame.result_type = resolve_type(l, function->type);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Declaration *parameter = function->fields.items[i];
        const Type *type = resolve_type(l, parameter->type);
        const Value value = type ? fit(l->b, at, arguments.items[i], type) : arguments.items[i];
        PUSH(frame.symbols, (Symbol){parameter->name, value});
    }
    if (returns_early(function->body)) {
        if (frame.result_type)
            frame.result = declare_variable(l->b, (Value){.type = frame.result_type});
        frame.body = begin_region(l->b, REGION_BLOCK);
    }
    lower_statements(l, function->body);
    if (frame.body)
        end_region(l->b);
    l->frame = caller;
    return load(l->b, at, frame.result);
}

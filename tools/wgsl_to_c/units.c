/* Entry points, and the functions that are compiled once for all of their callers. */
#include "analysis.h"
#include "lowering.h"

static Lowering begin_unit(Program *program, const Module *module, UnitKind kind,
                           const Declaration *function) {
    Lowering l = {.b = new_builder(), .program = program, .module = module};
    l.frame = allocate(sizeof *l.frame);
    l.unit = NEW(Unit, .kind = kind, .file = function->at.file, .name = function->name,
                 .is_plain = program->is_plain, .body = l.b->current);
    declare_private_variables(&l);
    return l;
}

static const Unit *end_unit(Lowering *l) {
    end_region(l->b);
    analyse(l->unit);
    PUSH(l->program->units, l->unit);
    return l->unit;
}

/* ---- Kernels ---- */

static Value kernel_input(Lowering *l, const Declaration *parameter) {
    const Expression *builtin = find_attribute(parameter, "builtin");
    const char *name = builtin && builtin->operands.count ? builtin->operands.items[0]->text : "";
    Builder *b = l->b;
    const uint32_t *size = l->unit->workgroup_size;
    Node *zero = constant(b, U32, 0);
    Node *local[] = {input(b, "local_x", true), input(b, "local_y", true), zero};
    Node *group[] = {input(b, "group_x", false), input(b, "group_y", false), zero};
    Node *counts[] = {input(b, "k->groups[0]", false), input(b, "k->groups[1]", false),
                      constant(b, U32, 1)};
    Node *global[] = {zero, zero, zero};
    for (int axis = 0; axis < 2; axis++) {
        local[axis]->bound = size[axis];
        local[axis] = size[axis] > 1 ? local[axis] : zero;
        global[axis] = binary(b, OP_ADD, with_u32(b, OP_MUL, group[axis], size[axis]), local[axis]);
    }
    if (same(name, "local_invocation_index"))
        return scalar_value(binary(b, OP_ADD, with_u32(b, OP_MUL, local[1], size[0]), local[0]));
    Node **chosen = same(name, "global_invocation_id")  ? global
                    : same(name, "local_invocation_id") ? local
                    : same(name, "workgroup_id")        ? group
                    : same(name, "num_workgroups")      ? counts
                                                        : NULL;
    if (!chosen)
        fail(parameter->at, "%s is not a built-in input that is supported", parameter->name);
    return vector_value(chosen, 3);
}

static void lower_kernel(Program *program, const Module *module, const Declaration *function) {
    Lowering l = begin_unit(program, module, UNIT_KERNEL, function);
    const Expression *size = find_attribute(function, "workgroup_size");
    if (!size || !size->operands.count ||
        (size->operands.count > 2 && constant_count(&l, size->operands.items[2]) != 1))
        fail(function->at, "%s needs a @workgroup_size of one or two dimensions", function->name);
    for (uint32_t axis = 0; axis < 2; axis++)
        l.unit->workgroup_size[axis] =
            axis < size->operands.count ? constant_count(&l, size->operands.items[axis]) : 1;
    Values arguments = {0};
    for (uint32_t i = 0; i < function->fields.count; i++)
        PUSH(arguments, kernel_input(&l, function->fields.items[i]));
    inline_function(&l, function->at, function, arguments);
    end_unit(&l);
}

/* ---- Units that take and give words ---- */

static Node *to_word(Builder *b, Node *leaf) {
    return leaf->type == BOOL ? convert(b, leaf, U32) : reinterpret(b, leaf, U32);
}

static Node *from_word(Builder *b, Node *word, Scalar type) {
    return type == BOOL ? convert(b, word, BOOL) : reinterpret(b, word, type);
}

static Value parameter_value(Lowering *l, const Declaration *parameter) {
    const Type *type = resolve_type(l, parameter->type);
    if (!type)
        fail(parameter->at, "%s is not inlined, so %s must be plain data", l->unit->name,
             parameter->name);
    const Value value = blank_value(type);
    for (uint32_t i = 0; i < type->leaves; i++) {
        Node *word = input(l->b, text_of("in[%u]", l->unit->parameters.count), true);
        PUSH(l->unit->parameters, word);
        value.leaves[i] = from_word(l->b, word, leaf_of(type, i).scalar);
    }
    return value;
}

static void add_result(Builder *b, uint32_t number, Node *leaf) {
    add_node(b, (Node){.op = OP_RESULT, .arguments = {to_word(b, leaf)}, .offset = number});
}

static uint32_t flat_results(Lowering *l, const Declaration *vertex) {
    const Declaration *output = vertex->type ? find_declaration(l, vertex->type->text) : NULL;
    if (!output || !output->fields.count || !find_attribute(output->fields.items[0], "builtin") ||
        output->resolved->leaves > PEN_CPU_MOST_VARYINGS)
        fail(vertex->at, "%s must give a struct of at most %d scalars, with the position first",
             vertex->name, PEN_CPU_MOST_VARYINGS);
    uint32_t flat = 0;
    for (uint32_t i = 0; i < output->fields.count; i++) {
        const Member *member = &output->resolved->members.items[i];
        if (find_attribute(output->fields.items[i], "interpolate"))
            flat |= ((1u << member->type->leaves) - 1) << member->first_leaf;
    }
    return flat;
}

/* A fragment's last result tells whether it is kept. */
static const Unit *lower_function(Program *program, const Module *module, UnitKind kind,
                                  const Declaration *function) {
    Lowering l = begin_unit(program, module, kind, function);
    Values arguments = {0};
    for (uint32_t i = 0; i < function->fields.count; i++)
        PUSH(arguments, parameter_value(&l, function->fields.items[i]));
    const Type *type = resolve_type(&l, function->type);
    const Value result = type ? declare_variable(l.b, (Value){.type = type}) : (Value){0};
    Variable *kept = new_variable(l.b, constant(l.b, BOOL, 0));
    if (kind == UNIT_FRAGMENT)
        l.discards = begin_region(l.b, REGION_BLOCK);
    const Value given = inline_function(&l, function->at, function, arguments);
    if (type)
        store(l.b, function->at, result, given);
    write_variable(l.b, &kept, constant(l.b, BOOL, 1));
    if (l.discards)
        end_region(l.b);

    Node **leaves = load(l.b, function->at, result).leaves;
    for (uint32_t i = 0; type && i < type->leaves; i++)
        add_result(l.b, l.unit->result_count++, leaves[i]);
    if (kind == UNIT_FRAGMENT)
        add_result(l.b, l.unit->result_count++, read_variable(l.b, kept));
    if (kind == UNIT_VERTEX)
        l.unit->flat_results = flat_results(&l, function);
    const Unit *unit = end_unit(&l);
    if (unit->has_barriers)
        fail(function->at, "%s is not inlined, so it cannot hold a barrier", function->name);
    return unit;
}

static const Unit *unit_of(Lowering *l, const Declaration *function) {
    for (uint32_t i = 0; i < l->program->units.count; i++) {
        const Unit *unit = l->program->units.items[i];
        if (same(unit->name, function->name) && same(unit->file, function->at.file) &&
            unit->is_plain == l->program->is_plain)
            return unit;
    }
    return lower_function(l->program, l->module, UNIT_FUNCTION, function);
}

static Value add_call(Lowering *l, Node call, const Declaration *function) {
    Node *whole = add_node(l->b, call);
    const Type *type = resolve_type(l, function->type);
    const Value result = type ? blank_value(type) : (Value){0};
    for (uint32_t i = 0; type && i < type->leaves; i++) {
        const Node part = {.op = OP_PART, .type = U32, .arguments = {whole}, .offset = i};
        result.leaves[i] = from_word(l->b, add_node(l->b, part), leaf_of(type, i).scalar);
    }
    return result;
}

Value call_function(Lowering *l, Location at, const Declaration *function, Values arguments) {
    if (!find_attribute(function, "noinline") || same(function->name, l->unit->name) ||
        arguments.count != function->fields.count)
        return inline_function(l, at, function, arguments);
    Node call = {.op = OP_CALL, .callee = unit_of(l, function), .varying = true};
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Type *type = resolve_type(l, function->fields.items[i]->type);
        const Value value = fit(l->b, at, arguments.items[i], type);
        for (uint32_t leaf = 0; value.leaves && leaf < type->leaves; leaf++) {
            const bool used = call.callee->parameters.items[call.passed.count]->live;
            PUSH(call.passed, used ? to_word(l->b, value.leaves[leaf]) : NULL);
        }
    }
    return add_call(l, call, function);
}

Value call_traversal(Lowering *l, const Expression *e) {
    Expression *const *given = e->operands.items;
    const Declaration *any_hit =
        e->operands.count == 3 ? find_declaration(l, given[0]->text) : NULL;
    if (!any_hit || any_hit->kind != DECLARATION_FUNCTION)
        fail(e->at, "traceRays takes a function, a pointer to a buffer, and a query");
    const Value hierarchy = evaluate(l, given[1]), query = evaluate(l, given[2]);
    if (!hierarchy.place || !hierarchy.place->memory || !query.leaves)
        fail(e->at, "traceRays takes a function, a pointer to a buffer, and a query");
    Node call = {.op = OP_CALL,
                 .callee = unit_of(l, any_hit),
                 .memory = hierarchy.place->memory,
                 .varying = true};
    for (uint32_t leaf = 0; leaf < query.type->leaves; leaf++)
        PUSH(call.passed, to_word(l->b, query.leaves[leaf]));
    return add_call(l, call, any_hit);
}

void lower_module(Program *program, const Module *module) {
    for (uint32_t i = 0; i < module->declarations.count; i++) {
        const Declaration *d = module->declarations.items[i];
        if (find_attribute(d, "compute"))
            lower_kernel(program, module, d);
        else if (find_attribute(d, "vertex"))
            lower_function(program, module, UNIT_VERTEX, d);
        else if (find_attribute(d, "fragment"))
            lower_function(program, module, UNIT_FRAGMENT, d);
    }
}

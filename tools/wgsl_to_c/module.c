#include "lowering.h"

static bool is_builtin(const Lowering *l, const Frame *frame) {
    return frame && frame->function &&
           frame->function->at.file == l->program->builtins.items[0]->at.file;
}

Location blame(const Lowering *l, Location at) {
    for (const Frame *frame = l->frame; is_builtin(l, frame); frame = frame->caller)
        at = frame->called_at;
    return at;
}

Declaration *find_declaration(const Lowering *l, const char *name) {
    Declaration *found = is_builtin(l, l->frame) ? NULL : find_named(l->module->declarations, name);
    return found ? found : find_named(l->program->builtins, name);
}

/* No function's names are in sight of it. */
static Value evaluate_outside(Lowering *l, const Expression *e) {
    Frame *inner = l->frame, outer = {0};
    l->frame = &outer;
    const Value value = evaluate(l, e);
    l->frame = inner;
    return value;
}

static uint32_t as_count(Location at, Value value) {
    if (!value.leaves || !is_constant(value.leaves[0]) || is_float(value.leaves[0]->type))
        fail(at, "this must be a constant integer, and the same for all features");
    return constant_bits(value.leaves[0]);
}

uint32_t constant_count(Lowering *l, const Expression *e) {
    return as_count(e->at, evaluate(l, e));
}

/* ---- Types ---- */

static uint32_t attribute_words(Lowering *l, const Declaration *field, const char *name) {
    const Expression *attribute = find_attribute(field, name);
    return attribute && attribute->operands.count
               ? constant_count(l, attribute->operands.items[0]) / 4
               : 0;
}

static const Type *sized_type(Lowering *l, Location at, const Expression *e) {
    const Type *type = resolve_type(l, e);
    if (!type)
        fail(at, "this needs a type of plain data");
    return type;
}

static const Type *declared_type(Lowering *l, const Declaration *d) {
    Frame *inner = l->frame, outer = {0};
    l->frame = &outer;
    Type *structure = empty_struct();
    for (uint32_t i = 0; i < d->fields.count; i++) {
        const Declaration *field = d->fields.items[i];
        add_member(structure, field->name, sized_type(l, field->at, field->type),
                   attribute_words(l, field, "size"), attribute_words(l, field, "align"));
    }
    const Type *type = d->kind == DECLARATION_ALIAS ? sized_type(l, d->at, d->value) : structure;
    l->frame = inner;
    return type;
}

/* From vec3f's "f" or from vec3<f32>; with neither, ABSTRACT_INT. False if it is another name. */
static bool find_component(Lowering *l, const Expression *e, const char *suffix, Scalar *scalar) {
    static const char *const suffixes[] = {[F32] = "f", [U32] = "u", [I32] = "i"};
    *scalar =
        e->templates.count ? sized_type(l, e->at, e->templates.items[0])->scalar : ABSTRACT_INT;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (same(suffix, suffixes[i]))
            *scalar = (Scalar)i;
    return !*suffix || *scalar != ABSTRACT_INT;
}

static uint32_t size_digit(char digit) {
    return digit >= '2' && digit <= '4' ? (uint32_t)(digit - '0') : 0;
}

const Type *find_type(Lowering *l, const Expression *e) {
    static const char *const scalars[] = {
        [F32] = "f32", [U32] = "u32", [I32] = "i32", [BOOL] = "bool"};
    const char *name = e->text;
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (same(name, scalars[i]))
            return scalar_type((Scalar)i);
    Scalar scalar;
    if (starts_with(name, "vec") && size_digit(name[3]) && find_component(l, e, name + 4, &scalar))
        return vector_type(scalar, size_digit(name[3]));
    if (starts_with(name, "mat") && size_digit(name[3]) && name[4] == 'x' && size_digit(name[5]) &&
        find_component(l, e, name + 6, &scalar))
        return matrix_type(F32, size_digit(name[3]), size_digit(name[5]));
    if (same(name, "atomic") && e->templates.count)
        return sized_type(l, e->at, e->templates.items[0]);
    if (same(name, "array") && e->templates.count)
        return array_type(sized_type(l, e->at, e->templates.items[0]),
                          e->templates.count > 1 ? constant_count(l, e->templates.items[1]) : 0);

    Declaration *d = find_declaration(l, name);
    if (!d || (d->kind != DECLARATION_STRUCT && d->kind != DECLARATION_ALIAS))
        return NULL;
    if (!d->resolved)
        d->resolved = declared_type(l, d);
    return d->resolved;
}

const Type *resolve_type(Lowering *l, const Expression *e) {
    if (!e || same(e->text, "ptr") || same(e->text, "sampler") ||
        starts_with(e->text, "texture_2d") || starts_with(e->text, "texture_storage_2d"))
        return NULL;
    const Type *type = find_type(l, e);
    if (!type)
        fail(e->at, "the type %s is unknown or not supported", e->text);
    return type;
}

/* ---- Constants and variables ---- */

static bool is_in_space(const Declaration *d, const char *word) {
    for (uint32_t i = 0; i < d->space.count; i++)
        if (same(d->space.items[i]->text, word))
            return true;
    return false;
}

static Value initial_value(Lowering *l, const Declaration *d) {
    const Type *type = resolve_type(l, d->type);
    if (!d->value)
        return (Value){.type = sized_type(l, d->at, d->type)};
    const Value value = evaluate_outside(l, d->value);
    return type || d->kind == DECLARATION_VARIABLE ? fit(l->b, d->at, value, type) : value;
}

static uint32_t attribute_number(Lowering *l, const Declaration *d, const char *name,
                                 uint32_t end) {
    const Expression *attribute = find_attribute(d, name);
    const uint32_t number = attribute && attribute->operands.count
                                ? constant_count(l, attribute->operands.items[0])
                                : end;
    if (number >= end)
        fail(d->at, "%s lacks a valid @%s", d->name, name);
    return number;
}

/* An override is a feature, and its id is the feature's bit. */
static Node *has_feature(Lowering *l, const Declaration *d) {
    const uint32_t id = attribute_number(l, d, "id", 64);
    const Features fixed = l->program->features;
    if ((fixed.on | fixed.off) >> id & 1)
        return constant(l->b, BOOL, (double)(fixed.on >> id & 1));
    Node *word = input(l->b, id < 32 ? "k->features[0]" : "k->features[1]", false);
    return convert(l->b, with_u32(l->b, OP_AND, word, 1u << id % 32), BOOL);
}

/* By a hash, so that a new resource leaves the C of other kernels as it was. */
static uint32_t slot_of(Program *program, Location at, const char *resource) {
    uint32_t hash = 0;
    for (const char *letter = resource; *letter; letter++)
        hash = hash * 31 + (unsigned char)*letter;
    for (uint32_t i = 0; i < PEN_CPU_SLOTS; i++) {
        const char **slot = &program->resources[(hash + i) % PEN_CPU_SLOTS];
        if (!*slot)
            *slot = resource;
        if (same(*slot, resource))
            return (uint32_t)(slot - program->resources);
    }
    fail(at, "there are more than %d resources", PEN_CPU_SLOTS);
}

static Value shared_variable(Lowering *l, const Declaration *d) {
    const Type *type = resolve_type(l, d->type);
    if (type && is_in_space(d, "workgroup")) {
        if (l->unit->kind != UNIT_KERNEL)
            fail(d->at, "%s is out of the reach of %s", d->name, l->unit->name);
        return reference_to(
            l->b, NEW(Memory, .kind = MEMORY_WORKGROUP, .writable = true, .words = type->size),
            type);
    }
    const Binding binding =
        l->module->bindings.items[attribute_number(l, d, "binding", l->module->bindings.count)];
    Memory *memory = NEW(Memory, .kind = type ? MEMORY_BUFFER : MEMORY_TEXTURE,
                         .slot = slot_of(l->program, d->at, binding.resource),
                         .writable = is_in_space(d, "read_write"), .srgb = binding.srgb);
    if (!type && d->type && starts_with(d->type->text, "texture_2d") && d->type->templates.count)
        memory->texel = sized_type(l, d->at, d->type->templates.items[0])->scalar;
    return reference_to(l->b, memory, type);
}

static Value variable_value(Lowering *l, const Declaration *d) {
    for (uint32_t i = 0; i < l->globals.count; i++)
        if (l->globals.items[i].declaration == d)
            return l->globals.items[i].value;
    Frame *inner = l->frame, outer = {0};
    l->frame = &outer;
    const Value value = is_in_space(d, "private") ? declare_variable(l->b, initial_value(l, d))
                                                  : shared_variable(l, d);
    l->frame = inner;
    PUSH(l->globals, (Global){d, value});
    return value;
}

void declare_private_variables(Lowering *l) {
    const Declarations all = l->module->declarations;
    for (uint32_t i = 0; i < all.count; i++)
        if (is_in_space(all.items[i], "private"))
            variable_value(l, all.items[i]);
}

Value global_value(Lowering *l, const Expression *name) {
    const Declaration *d = find_declaration(l, name->text);
    if (!d)
        fail(name->at, "%s is not declared", name->text);
    if (d->kind == DECLARATION_OVERRIDE)
        return scalar_value(has_feature(l, d));
    if (d->kind == DECLARATION_CONSTANT)
        return initial_value(l, d);
    if (d->kind != DECLARATION_VARIABLE)
        fail(name->at, "%s is not a value", name->text);
    const Value value = variable_value(l, d);
    /* Each call has a copy of its own, which suits only an array that serves as a stack. */
    if (l->unit->kind == UNIT_FUNCTION && is_in_space(d, "private") && !value.place->memory)
        fail(name->at, "%s is out of the reach of %s", d->name, l->unit->name);
    return value;
}

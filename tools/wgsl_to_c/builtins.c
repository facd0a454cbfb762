/* Constructors, and the built-in functions that builtins.wgsl cannot make out of others. */
#include "lowering.h"

#include <ctype.h>

typedef struct Call {
    Builder *b;
    Location at;
    const char *name;
    Values arguments;
    int detail;
} Call;

/* ---- Constructors ---- */

static Nodes leaves_of(const Call *c, uint32_t first) {
    Nodes leaves = {0};
    for (uint32_t i = first; i < c->arguments.count; i++) {
        const Value argument = c->arguments.items[i];
        if (!argument.leaves && !first)
            fail(c->at, "an argument of %s is not a value", c->name);
        for (uint32_t leaf = 0; argument.leaves && leaf < argument.type->leaves; leaf++)
            PUSH(leaves, argument.leaves[leaf]);
    }
    return leaves;
}

static Value construct(const Call *c, const Type *type) {
    if (!c->arguments.count)
        return zero_value(c->b, type);
    /* builtins.wgsl converts whole vectors this way. */
    if (type->kind == TYPE_SCALAR && c->arguments.count == 1)
        return convert_value(c->b, c->at, c->arguments.items[0], type->scalar);
    const Nodes leaves = leaves_of(c, 0);
    const bool repeats = type->kind == TYPE_VECTOR && leaves.count == 1;
    if (leaves.count != type->leaves && !repeats)
        fail(c->at, "%s takes %u scalars, not %u", c->name, type->leaves, leaves.count);
    if (is_abstract(type->scalar))
        for (uint32_t i = 0; i < leaves.count; i++)
            if (leaves.items[i]->type < type->scalar)
                type = with_scalar(type, leaves.items[i]->type);
    const Value value = blank_value(type);
    for (uint32_t i = 0; i < type->leaves; i++)
        value.leaves[i] = convert(c->b, leaves.items[repeats ? 0 : i], leaf_of(type, i).scalar);
    return value;
}

bool call_constructor(Lowering *l, const Expression *call, Values arguments, Value *result) {
    const Type *type = find_type(l, call);
    if (!type && same(call->text, "array") && arguments.count && arguments.items[0].leaves)
        type = array_type(arguments.items[0].type, arguments.count);
    if (type)
        *result = construct(&(Call){l->b, blame(l, call->at), call->text, arguments, 0}, type);
    return type != NULL;
}

/* ---- Arithmetic ---- */

static Node *arithmetic_leaf(Builder *b, int op, Node *const *leaves) {
    if (op == OP_FMA)
        return fused_multiply_add(b, leaves[0], leaves[1], leaves[2]);
    if (op == OP_SELECT)
        return choose(b, leaves[0], leaves[1], leaves[2]);
    return leaves[1] ? binary(b, (Op)op, leaves[0], leaves[1]) : unary(b, (Op)op, leaves[0]);
}

static Value arithmetic(const Call *c) {
    return for_each_leaf(c->b, c->at, arithmetic_leaf, c->detail, c->arguments.items,
                         c->arguments.count);
}

static Node *bitcast_leaf(Builder *b, int type, Node *const *leaves) {
    return reinterpret(b, leaves[0], (Scalar)type);
}

static Value bitcast(const Call *c) {
    return for_each_leaf(c->b, c->at, bitcast_leaf, c->detail, c->arguments.items, 1);
}

static Value bitcast_like(const Call *c) {
    const Scalar type = concrete_scalar(leaves_of(c, 0).items[0]->type);
    return for_each_leaf(c->b, c->at, bitcast_leaf, (int)type, c->arguments.items + 1, 1);
}

static Value reduce(const Call *c) {
    const Nodes leaves = leaves_of(c, 0);
    Node *result = leaves.items[0];
    for (uint32_t i = 1; i < leaves.count; i++)
        result = binary(c->b, (Op)c->detail, result, leaves.items[i]);
    return scalar_value(result);
}

static Value dot(const Call *c) {
    const Value *v = c->arguments.items;
    if (!v[0].leaves || !v[1].leaves || v[0].type->leaves != v[1].type->leaves)
        fail(c->at, "dot takes two vectors of one size");
    return scalar_value(dot_product(c->b, v[0], v[1]));
}

static Value transpose(const Call *c) {
    if (!c->arguments.items[0].leaves || c->arguments.items[0].type->kind != TYPE_MATRIX)
        fail(c->at, "transpose takes a matrix");
    return transposed(c->arguments.items[0]);
}

static Value four_parts(Builder *b, Node node) {
    Node *whole = add_node(b, node), *parts[4];
    for (uint32_t i = 0; i < 4; i++)
        parts[i] = add_node(
            b, (Node){.op = OP_PART, .type = node.type, .arguments = {whole}, .offset = i});
    return vector_value(parts, 4);
}

static Value barrier(const Call *c) {
    add_node(c->b, (Node){.op = OP_BARRIER});
    return (Value){0};
}

/* ---- Memory ---- */

static Value pointee(const Call *c) {
    Value reference = c->arguments.items[0];
    if (!reference.is_pointer || !reference.place->memory)
        fail(c->at, "%s takes a pointer to shared memory", c->name);
    reference.is_pointer = false;
    return reference;
}

static Value atomic_load(const Call *c) {
    return load(c->b, c->at, pointee(c));
}

static Value atomic_store(const Call *c) {
    store(c->b, c->at, pointee(c), c->arguments.items[1]);
    return (Value){0};
}

static Value atomic_change(const Call *c) {
    const Value reference = pointee(c);
    Node node = address_of(c->b, reference.place, 0);
    node.op = OP_ATOMIC;
    node.type = reference.type->scalar;
    node.varying = true;
    char *name = text_of("%s", c->name + strlen("atomic"));
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    const bool is_signed = node.type == I32 && (same(name, "MIN") || same(name, "MAX"));
    node.text = is_signed ? text_of("SIGNED_%s", name) : name;
    for (uint32_t i = 1; i < 3; i++) {
        const Value operand = c->arguments.items[i < c->arguments.count ? i : 1];
        node.arguments[i] = fit(c->b, c->at, operand, reference.type).leaves[0];
    }
    return scalar_value(add_node(c->b, node));
}

static Node *property_of(Builder *b, Memory *memory, const char *name) {
    return add_node(b, (Node){.op = OP_INPUT, .type = U32, .text = name, .memory = memory});
}

static Value array_length(const Call *c) {
    const Value array = pointee(c);
    Node *words = with_u32(c->b, OP_SUB, property_of(c->b, array.place->memory, "end"),
                           PEN_CPU_MARGIN_WORDS + array.place->offset);
    return scalar_value(with_u32(c->b, OP_DIV, words, stride_of(array.type)));
}

/* ---- Textures ---- */

static Memory *texture_of(const Call *c) {
    const Place *place = c->arguments.count ? c->arguments.items[0].place : NULL;
    if (!place || !place->memory || place->memory->kind != MEMORY_TEXTURE)
        fail(c->at, "%s takes a texture", c->name);
    return place->memory;
}

static Value texture_dimensions(const Call *c) {
    Memory *texture = texture_of(c);
    const Nodes level = leaves_of(c, 1);
    Node *sizes[] = {property_of(c->b, texture, "width"), property_of(c->b, texture, "height")};
    for (int i = 0; i < 2 && level.count; i++)
        sizes[i] = with_u32(c->b, OP_MAX, binary(c->b, OP_SHR, sizes[i], level.items[0]), 1);
    return vector_value(sizes, 2);
}

static Value texture_count(const Call *c) {
    return scalar_value(property_of(c->b, texture_of(c), c->detail ? "layers" : "levels"));
}

/* The runtime takes x, y, the layer and the level. `detail` is the coordinates' type. */
static Value texture_read(const Call *c) {
    Memory *texture = texture_of(c);
    const Nodes given = leaves_of(c, 1);
    if (given.count != 3 && given.count != 4)
        fail(c->at, "%s takes two coordinates, an optional layer and a level", c->name);
    Node *level = given.items[given.count - 1];
    if (c->detail == F32 && !(is_constant(level) && level->constant == 0))
        fail(c->at, "only level 0 can be sampled");
    Node node = {.op = OP_TEXTURE_READ,
                 .type = texture->texel,
                 .text = c->detail == F32 ? "sample" : "load",
                 .memory = texture,
                 .varying = c->detail == F32};
    for (int i = 0; i < 2; i++)
        node.arguments[i] = convert(c->b, given.items[i], (Scalar)c->detail);
    node.arguments[2] =
        convert(c->b, given.count == 4 ? given.items[2] : constant(c->b, U32, 0), U32);
    node.arguments[3] =
        c->detail == F32 ? constant(c->b, U32, texture->srgb) : convert(c->b, level, U32);
    return four_parts(c->b, node);
}

static Value texture_store(const Call *c) {
    Node node = {.op = OP_TEXTURE_STORE, .memory = texture_of(c)};
    const Nodes given = leaves_of(c, 1);
    if (given.count != 6)
        fail(c->at, "textureStore takes two coordinates and four channels");
    for (int i = 0; i < 6; i++)
        node.arguments[i] = reinterpret(c->b, given.items[i], U32);
    add_node(c->b, node);
    return (Value){0};
}

enum { ANY_COUNT = -1 };

static const struct {
    const char *name;
    int argument_count;
    Value (*function)(const Call *c);
    int detail;
} builtins[] = {
    {"abs", 1, arithmetic, OP_ABS},
    {"ceil", 1, arithmetic, OP_CEIL},
    {"countOneBits", 1, arithmetic, OP_COUNT_ONES},
    {"countTrailingZeros", 1, arithmetic, OP_TRAILING_ZEROS},
    {"floor", 1, arithmetic, OP_FLOOR},
    {"fma", 3, arithmetic, OP_FMA},
    {"max", 2, arithmetic, OP_MAX},
    {"min", 2, arithmetic, OP_MIN},
    {"round", 1, arithmetic, OP_ROUND},
    {"select", 3, arithmetic, OP_SELECT},
    {"sqrt", 1, arithmetic, OP_SQRT},
    {"trunc", 1, arithmetic, OP_TRUNC},
    {"all", 1, reduce, OP_AND},
    {"any", 1, reduce, OP_OR},
    {"bitcast", 1, bitcast, 0},
    {"dot", 2, dot, 0},
    {"transpose", 1, transpose, 0},
    {"workgroupBarrier", 0, barrier, 0},
    {"storageBarrier", 0, barrier, 0},
    {"arrayLength", 1, array_length, 0},
    {"atomicLoad", 1, atomic_load, 0},
    {"atomicStore", 2, atomic_store, 0},
    {"atomicAdd", 2, atomic_change, 0},
    {"atomicSub", 2, atomic_change, 0},
    {"atomicMin", 2, atomic_change, 0},
    {"atomicMax", 2, atomic_change, 0},
    {"atomicAnd", 2, atomic_change, 0},
    {"atomicOr", 2, atomic_change, 0},
    {"atomicXor", 2, atomic_change, 0},
    {"atomicExchange", 2, atomic_change, 0},
    {"textureDimensions", ANY_COUNT, texture_dimensions, 0},
    {"textureNumLevels", 1, texture_count, 0},
    {"textureNumLayers", 1, texture_count, 1},
    {"textureLoad", ANY_COUNT, texture_read, U32},
    {"textureSampleLevel", ANY_COUNT, texture_read, F32},
    {"textureStore", 3, texture_store, 0},
    /* Our own, for builtins.wgsl. */
    {"atomicReplace", 3, atomic_change, 0}, /* if it is the second argument, by the third */
    {"bitcastLike", 2, bitcast_like, 0},    /* the second argument, to the first's scalar */
};

bool call_builtin(Lowering *l, const Expression *call, Values arguments, Value *result) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!same(call->text, builtins[i].name))
            continue;
        Call c = {l->b, blame(l, call->at), call->text, arguments, builtins[i].detail};
        if (builtins[i].argument_count != ANY_COUNT &&
            arguments.count != (uint32_t)builtins[i].argument_count)
            fail(c.at, "%s takes %d arguments", c.name, builtins[i].argument_count);
        if (builtins[i].function == bitcast) {
            const Type *type =
                call->templates.count ? resolve_type(l, call->templates.items[0]) : NULL;
            if (!type)
                fail(c.at, "bitcast needs a type");
            c.detail = (int)type->scalar;
        }
        *result = builtins[i].function(&c);
        return true;
    }
    return false;
}

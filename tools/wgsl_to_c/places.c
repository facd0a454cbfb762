#include "places.h"

#include "device/cpu/kernel.h"

/* Longer arrays are kept in memory, where an index costs less than a chain of selections. */
enum { LONGEST_ARRAY_OF_VARIABLES = 4 };

Value reference_to(Builder *b, Memory *memory, const Type *type) {
    return (Value){.type = type,
                   .place = NEW(Place, .memory = memory, .index = constant(b, U32, 0))};
}

static Value declare_array(Builder *b, Value initial) {
    const uint32_t words = initial.type->size;
    Variable *variable = NEW(Variable, .type = U32, .words = words, .region = b->current);
    Memory *memory =
        NEW(Memory, .kind = MEMORY_PRIVATE, .writable = true, .words = words, .variable = variable);
    add_node(b, (Node){.op = OP_CLEAR, .variable = variable});
    const Value reference = reference_to(b, memory, initial.type);
    if (initial.leaves)
        store(b, (Location){0}, reference, initial);
    return reference;
}

Value declare_variable(Builder *b, Value initial) {
    if (initial.type->longest_array > LONGEST_ARRAY_OF_VARIABLES)
        return declare_array(b, initial);
    if (!initial.leaves)
        initial = zero_value(b, initial.type);
    Place *place = NEW(Place, .variables = allocate(initial.type->leaves * sizeof(Variable *)));
    PUSH(place->choices, (Choice){constant(b, BOOL, 1), 0});
    for (uint32_t i = 0; i < initial.type->leaves; i++)
        place->variables[i] = new_variable(b, initial.leaves[i]);
    return (Value){.type = initial.type, .place = place};
}

/* ---- Parts ---- */

static Value moved(Value whole, const Type *type, uint32_t leaves, uint32_t words) {
    if (!whole.place)
        return part_of(whole, type, leaves);
    Place *place = copy_of(whole.place, sizeof *place);
    if (place->variables)
        place->variables += leaves;
    place->offset += words;
    return (Value){.type = type, .place = place};
}

Value member_of(Value whole, const Member *member) {
    return moved(whole, member->type, member->first_leaf, member->offset);
}

static Value index_variables(Builder *b, Value whole, Node *index) {
    const Type *element = whole.type->element;
    Place *place = NEW(Place, .variables = whole.place->variables);
    for (uint32_t old = 0; old < whole.place->choices.count; old++) {
        const Choice outer = whole.place->choices.items[old];
        for (uint32_t i = 0; i < whole.type->count; i++)
            PUSH(place->choices,
                 (Choice){binary(b, OP_AND, outer.condition, with_u32(b, OP_EQ, index, i)),
                          outer.first_leaf + i * element->leaves});
    }
    return (Value){.type = element, .place = place};
}

/* A small constant moves from the index to the offset, so that neighbours share an address. */
static Value index_memory(Builder *b, Value whole, Node *index) {
    const uint32_t stride = stride_of(whole.type);
    Place *place = copy_of(whole.place, sizeof *place);
    if (index->op == OP_ADD && is_constant(index->arguments[1]) &&
        index->arguments[1]->constant * stride < PEN_CPU_MARGIN_WORDS / 8.0) {
        place->offset += constant_bits(index->arguments[1]) * stride;
        index = index->arguments[0];
    }
    place->index = binary(b, OP_ADD, place->index, with_u32(b, OP_MUL, index, stride));
    return (Value){.type = whole.type->element, .place = place};
}

static Memory *table_of(Value value) {
    uint32_t *words = allocate(value.type->size * sizeof *words);
    for (uint32_t i = 0; i < value.type->leaves; i++) {
        if (!is_constant(value.leaves[i]))
            return NULL;
        words[leaf_of(value.type, i).offset] = constant_bits(value.leaves[i]);
    }
    return NEW(Memory, .kind = MEMORY_TABLE, .words = value.type->size, .table = words);
}

static Value index_value(Builder *b, Location at, Value whole, Node *index) {
    whole = fit(b, at, whole, NULL);
    Memory *table = whole.type->count > LONGEST_ARRAY_OF_VARIABLES ? table_of(whole) : NULL;
    if (table)
        return load(b, at, index_memory(b, reference_to(b, table, whole.type), index));
    Value chosen = element_of(whole, 0);
    for (uint32_t i = 1; i < whole.type->count; i++)
        chosen = select_value(b, at, chosen, element_of(whole, i),
                              scalar_value(with_u32(b, OP_EQ, index, i)));
    return chosen;
}

Value index_into(Builder *b, Location at, Value whole, Node *index) {
    if (!whole.type || !whole.type->element)
        fail(at, "only arrays, vectors and matrices can be indexed");
    index = convert(b, index, U32);
    const Type *element = whole.type->element;
    const uint32_t number = is_constant(index) ? constant_bits(index) : 0;
    if (is_constant(index) && number < whole.type->count)
        return moved(whole, element, number * element->leaves, number * stride_of(whole.type));
    if (!whole.place)
        return index_value(b, at, whole, index);
    return whole.place->memory ? index_memory(b, whole, index) : index_variables(b, whole, index);
}

/* ---- Loads and stores ---- */

Node address_of(Builder *b, const Place *place, uint32_t offset) {
    Memory *memory = place->memory;
    Node node = {.type = U32, .memory = memory, .variable = memory->variable};
    offset += place->offset;
    if (memory->kind != MEMORY_BUFFER) {
        node.arguments[0] =
            with_u32(b, OP_MIN, with_u32(b, OP_ADD, place->index, offset), memory->words - 1);
        return node;
    }
    /* The margin before a buffer serves an index that only its offset makes positive. */
    Node *index = place->index;
    if (is_constant(index)) {
        offset += constant_bits(index);
        index = constant(b, U32, 0);
    }
    node.offset = offset % PEN_CPU_MARGIN_WORDS;
    index = with_u32(b, OP_ADD, index, PEN_CPU_MARGIN_WORDS + offset - node.offset);
    if (!is_constant(index) || offset != node.offset)
        index = binary(
            b, OP_MIN, index,
            add_node(b, (Node){.op = OP_INPUT, .type = U32, .text = "end", .memory = memory}));
    node.arguments[0] = index;
    return node;
}

static Node *load_leaf(Builder *b, Value reference, uint32_t index) {
    const Place *place = reference.place;
    if (place->memory) {
        const Leaf leaf = leaf_of(reference.type, index);
        Node node = address_of(b, place, leaf.offset);
        node.op = OP_LOAD;
        Node *word = add_node(b, node);
        return leaf.scalar == BOOL ? convert(b, word, BOOL) : reinterpret(b, word, leaf.scalar);
    }
    Node *chosen = NULL;
    for (uint32_t i = 0; i < place->choices.count; i++) {
        const Choice choice = place->choices.items[i];
        Node *leaf = read_variable(b, place->variables[choice.first_leaf + index]);
        chosen = chosen ? choose(b, chosen, leaf, choice.condition) : leaf;
    }
    return chosen;
}

Value load(Builder *b, Location at, Value value) {
    if (!value.place || value.is_pointer || !value.type)
        return value;
    if (!value.type->leaves)
        fail(at, "an array of unknown length cannot be read whole");
    const Value loaded = blank_value(value.type);
    for (uint32_t i = 0; i < value.type->leaves; i++)
        loaded.leaves[i] = load_leaf(b, value, i);
    return loaded;
}

static void store_in_variables(Builder *b, const Place *place, Value value) {
    for (uint32_t i = 0; i < place->choices.count; i++) {
        const Choice choice = place->choices.items[i];
        for (uint32_t leaf = 0; leaf < value.type->leaves; leaf++) {
            Variable **variable = &place->variables[choice.first_leaf + leaf];
            Node *old = read_variable(b, *variable);
            write_variable(b, variable, choose(b, old, value.leaves[leaf], choice.condition));
        }
    }
}

/* Up to four neighbouring words of a buffer go in one store. */
static void store_in_memory(Builder *b, const Place *place, Value value) {
    const uint32_t longest = place->memory->kind == MEMORY_BUFFER ? 4 : 1;
    for (uint32_t i = 0; i < value.type->leaves;) {
        const uint32_t first = leaf_of(value.type, i).offset;
        Node node = address_of(b, place, first);
        node.op = OP_STORE;
        for (uint32_t n = 0;
             n < longest && i < value.type->leaves && leaf_of(value.type, i).offset == first + n;
             n++, i++) {
            Node *leaf = value.leaves[i];
            node.arguments[1 + n] =
                leaf->type == BOOL ? convert(b, leaf, U32) : reinterpret(b, leaf, U32);
        }
        add_node(b, node);
    }
}

void store(Builder *b, Location at, Value reference, Value value) {
    const Place *place = reference.place;
    if (!place || reference.is_pointer || !reference.type || value.place ||
        (place->memory && !place->memory->writable))
        fail(at, "this cannot be assigned to");
    value = fit(b, at, value, reference.type);
    if (place->memory)
        store_in_memory(b, place, value);
    else
        store_in_variables(b, place, value);
}

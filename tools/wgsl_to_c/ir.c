#include "ir.h"

#include <math.h>

static Region *open_region(Builder *b, RegionKind kind, Node *owner) {
    b->current = NEW(Region, .kind = kind, .owner = owner, .parent = b->current,
                     .start = ++b->position, .open = true, .divergent_from = UINT32_MAX);
    return b->current;
}

static void close_region(Builder *b) {
    b->current->open = false;
    b->current->end = ++b->position;
    b->current = b->current->parent;
}

Builder *new_builder(void) {
    Builder *b = allocate(sizeof *b);
    open_region(b, REGION_BLOCK, NULL);
    return b;
}

static bool can_be_shared(const Node *node) {
    if (node->op == OP_LOAD || node->op == OP_TEXTURE_READ)
        return !node->memory->writable;
    return node->op <= OP_PART;
}

static uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static Node **bucket_of(Builder *b, const Node *node) {
    uint64_t hash = node->op + 64u * (node->type + 8u * (uint64_t)node->offset);
    hash ^= bits_of_double(node->constant) >> 20;
    for (int i = 0; i < MOST_ARGUMENTS && node->arguments[i]; i++)
        hash = hash * 1000003 + node->arguments[i]->position;
    return &b->hashed[(hash * 0x9e3779b97f4a7c15u >> 32) % HASH_SIZE];
}

static bool are_alike(const Node *a, const Node *b) {
    return a->op == b->op && a->type == b->type && a->offset == b->offset &&
           a->memory == b->memory && bits_of_double(a->constant) == bits_of_double(b->constant) &&
           (!a->text || same(a->text, b->text)) &&
           memcmp(a->arguments, b->arguments, sizeof a->arguments) == 0;
}

Node *add_node(Builder *b, Node node) {
    Node **bucket = can_be_shared(&node) ? bucket_of(b, &node) : NULL;
    for (Node *old = bucket ? *bucket : NULL; old; old = old->next_alike)
        if ((is_constant(old) || old->parent->open) && are_alike(old, &node))
            return old;
    Node *added = copy_of(&node, sizeof node);
    added->position = ++b->position;
    if (bucket) {
        added->next_alike = *bucket;
        *bucket = added;
    }
    if (!is_constant(added)) {
        added->parent = b->current;
        PUSH(b->current->nodes, added);
    }
    if (added->variable && added->op != OP_READ && added->op != OP_LOAD)
        PUSH(added->variable->writes, added);
    return added;
}

Node *constant(Builder *b, Scalar type, double value) {
    if (type == F32)
        value = fabs(value) >= 0x1.ffffffp127 ? copysign(INFINITY, value) : (float)value;
    else if (type == U32)
        value = (uint32_t)(int64_t)value;
    else if (type == I32)
        value = (int32_t)(uint32_t)(int64_t)value;
    else if (type == BOOL)
        value = value != 0;
    return add_node(b, (Node){.op = OP_CONSTANT, .type = type, .constant = value});
}

Node *input(Builder *b, const char *text, bool varying) {
    return add_node(b, (Node){.op = OP_INPUT, .type = U32, .text = text, .varying = varying});
}

/* ---- Variables ---- */

static void add_write(Builder *b, Variable *variable, Node *value) {
    variable->last_write =
        add_node(b, (Node){.op = OP_WRITE, .arguments = {value}, .variable = variable});
    variable->last_read = NULL;
}

Variable *new_variable(Builder *b, Node *value) {
    Variable *variable = NEW(Variable, .type = value->type, .region = b->current);
    add_write(b, variable, value);
    return variable;
}

/* Whether control must have come straight from this node: no loop has begun since. */
static bool is_recent(const Builder *b, const Node *node) {
    if (!node || !node->parent->open)
        return false;
    for (const Region *r = b->current; r != node->parent; r = r->parent)
        if (r->kind == REGION_LOOP)
            return false;
    return true;
}

Node *read_variable(Builder *b, Variable *variable) {
    if (is_recent(b, variable->last_write))
        return variable->last_write->arguments[0];
    if (!is_recent(b, variable->last_read))
        variable->last_read =
            add_node(b, (Node){.op = OP_READ, .type = variable->type, .variable = variable});
    return variable->last_read;
}

void write_variable(Builder *b, Variable **variable, Node *value) {
    if ((*variable)->region == b->current)
        *variable = new_variable(b, value);
    else
        add_write(b, *variable, value);
}

/* ---- Control ---- */

Node *begin_if(Builder *b, Node *condition) {
    Node *branch = add_node(b, (Node){.op = OP_IF, .arguments = {condition}});
    branch->regions[0] = open_region(b, REGION_ARM, branch);
    return branch;
}

void begin_else(Builder *b, Node *branch) {
    close_region(b);
    branch->regions[1] = open_region(b, REGION_ARM, branch);
}

void end_if(Builder *b, Node *branch) {
    if (!branch->regions[1])
        begin_else(b, branch);
    close_region(b);
    b->current->ended = branch->regions[0]->ended && branch->regions[1]->ended;
}

Region *begin_region(Builder *b, RegionKind kind) {
    Node *owner = add_node(b, (Node){.op = OP_ENTER});
    return owner->regions[0] = open_region(b, kind, owner);
}

void end_region(Builder *b) {
    const Region *inner = b->current;
    close_region(b);
    if (b->current)
        b->current->ended = !inner->exits.count && (inner->ended || inner->kind == REGION_LOOP);
}

void add_exit(Builder *b, Region *target) {
    PUSH(target->exits, add_node(b, (Node){.op = OP_EXIT, .regions = {target}}));
    b->current->ended = true;
}

#include "analysis.h"

typedef void Visitor(Node *node, void *context);

static bool runs_regions(const Node *node) {
    return node->op == OP_IF || node->op == OP_ENTER;
}

static void visit(Region *region, Visitor *visitor, void *context) {
    for (uint32_t i = 0; i < region->nodes.count; i++) {
        Node *node = region->nodes.items[i];
        visitor(node, context);
        for (int arm = 0; runs_regions(node) && arm < 2 && node->regions[arm]; arm++)
            visit(node->regions[arm], visitor, context);
    }
}

static void visit_operands(const Node *node, Visitor *visitor, void *context) {
    for (int i = 0; i < MOST_ARGUMENTS && node->arguments[i]; i++)
        visitor(node->arguments[i], context);
    for (uint32_t i = 0; i < node->passed.count; i++)
        if (node->passed.items[i])
            visitor(node->passed.items[i], context);
}

static bool reads_variable(const Node *node) {
    return node->variable && (node->op == OP_READ || node->op == OP_LOAD);
}

bool has_effects(const Node *node) {
    return (node->op == OP_STORE && !node->variable) || node->op == OP_ATOMIC ||
           node->op == OP_TEXTURE_STORE || node->op == OP_BARRIER ||
           (node->op == OP_CALL && node->callee->has_effects);
}

/* ---- Liveness ---- */

static void mark_live(Node *node, void *pending) {
    if (!node->live && !is_constant(node))
        PUSH(*(Nodes *)pending, node);
    node->live = true;
}

static void mark_all_live(Nodes nodes, Nodes *pending) {
    for (uint32_t i = 0; i < nodes.count; i++)
        mark_live(nodes.items[i], pending);
}

static void mark_if_root(Node *node, void *pending) {
    if (has_effects(node) || node->op == OP_RESULT)
        mark_live(node, pending);
}

/* A read in a loop needs the variable until the loop's end. */
static void note_read(const Node *node, Variable *variable) {
    uint32_t needed = node->position;
    for (const Region *r = node->parent; r != variable->region; r = r->parent)
        needed = r->kind == REGION_LOOP ? r->end : needed;
    variable->last_needed = needed > variable->last_needed ? needed : variable->last_needed;
}

static void find_live(Unit *unit) {
    Nodes pending = {0};
    visit(unit->body, mark_if_root, &pending);
    for (uint32_t i = 0; i < pending.count; i++) {
        const Node *node = pending.items[i];
        unit->has_effects |= has_effects(node);
        unit->has_barriers |= node->op == OP_BARRIER;
        visit_operands(node, mark_live, &pending);
        if (reads_variable(node)) {
            note_read(node, node->variable);
            if (!node->variable->live)
                mark_all_live(node->variable->writes, &pending);
            node->variable->live = true;
        }
        Region *region = node->parent;
        if (!region->live && region->owner) {
            mark_live(region->owner, &pending);
            mark_all_live(region->exits, &pending);
        }
        region->live = true;
    }
}

/* ---- Uniformity: everything starts uniform, and turns varying until nothing changes. ---- */

static void raise_flag(bool *flag, bool value, bool *changed) {
    *changed |= value && !*flag;
    *flag |= value;
}

/* Whether lanes that entered the region, or its `if`, may be waiting while the node runs. */
static bool holds_lanes(const Region *region, const Node *node) {
    return region->kind == REGION_ARM ? region->owner->varying
                                      : region->divergent_from < node->position;
}

static void classify_exit(Node *node, bool *changed) {
    Region *target = node->regions[0];
    for (const Region *r = node->parent; r != target; r = r->parent)
        raise_flag(&node->divergent, holds_lanes(r, node), changed);
    if (!node->divergent)
        return;
    const uint32_t from = target->kind == REGION_LOOP ? target->start : node->position;
    target->divergent_from = from < target->divergent_from ? from : target->divergent_from;
    for (Region *r = node->parent; r != target; r = r->parent)
        r->escaped = true;
}

/* A write must spare the waiting lanes only if they can still read the variable. */
static void classify_write(Node *node, bool *changed) {
    Variable *variable = node->variable;
    for (const Region *r = node->parent; r != variable->region; r = r->parent)
        raise_flag(&node->divergent, holds_lanes(r, node) && variable->last_needed > r->end,
                   changed);
    raise_flag(&variable->varying, node->varying || node->divergent, changed);
}

static void classify(Node *node, void *changed) {
    if (!node->live)
        return;
    for (int i = 0; i < MOST_ARGUMENTS && node->arguments[i]; i++)
        raise_flag(&node->varying, node->arguments[i]->varying, changed);
    if (node->op == OP_EXIT)
        classify_exit(node, changed);
    else if (reads_variable(node))
        raise_flag(&node->varying, node->variable->varying, changed);
    else if (node->variable)
        classify_write(node, changed);
}

/* ---- Sinking: what only one branch needs is computed there, though never more often. ---- */

static bool can_move(const Node *node) {
    if (node->op == OP_LOAD || node->op == OP_TEXTURE_READ)
        return !node->memory->writable;
    return node->op <= OP_PART;
}

static void add_user(Node *operand, void *region) {
    const Region *user = region;
    if (is_constant(operand))
        return;
    if (!operand->users)
        operand->users = region;
    while (user->start < operand->users->start || user->end > operand->users->end)
        operand->users = operand->users->parent;
}

static Region *home_of(const Node *node) {
    Region *home = can_move(node) ? node->users : node->parent;
    for (const Region *r = home; r != node->parent; r = r->parent)
        home = r->kind == REGION_LOOP ? r->parent : home;
    return home;
}

/* Backwards, so that a node's users have their places before it looks for its own. */
static void find_homes(Region *region) {
    for (uint32_t i = region->nodes.count; i-- > 0;) {
        Node *node = region->nodes.items[i];
        if (!node->live)
            continue;
        for (int arm = 0; runs_regions(node) && arm < 2 && node->regions[arm]; arm++)
            find_homes(node->regions[arm]);
        node->parent = home_of(node);
        if (node->parent != region)
            PUSH(node->parent->sunk, node);
        visit_operands(node, add_user, node->parent);
    }
}

static void move_home(Region *region) {
    Nodes nodes = {0};
    for (uint32_t i = region->sunk.count; i-- > 0;)
        PUSH(nodes, region->sunk.items[i]);
    for (uint32_t i = 0; i < region->nodes.count; i++) {
        Node *node = region->nodes.items[i];
        if (!node->live || node->parent != region)
            continue;
        PUSH(nodes, node);
        for (int arm = 0; runs_regions(node) && arm < 2 && node->regions[arm]; arm++)
            move_home(node->regions[arm]);
    }
    region->nodes = nodes;
}

void analyse(Unit *unit) {
    find_live(unit);
    for (bool changed = true; changed;) {
        changed = false;
        visit(unit->body, classify, &changed);
    }
    find_homes(unit->body);
    move_home(unit->body);
}

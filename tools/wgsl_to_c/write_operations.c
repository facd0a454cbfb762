#include "analysis.h"
#include "arithmetic.h"
#include "writer.h"

#include <math.h>
#include <stdarg.h>

enum { ROW = 4, MOST_ROWS = 8 };

static const char *const SUFFIXES[] = {
    [F32] = "f32", [U32] = "u32", [I32] = "i32", [BOOL] = "bool"};

static const char *c_type(Scalar type, bool varying) {
    static const char *const names[][2] = {[F32] = {"float", "F"},
                                           [U32] = {"uint32_t", "U"},
                                           [I32] = {"int32_t", "I"},
                                           [BOOL] = {"bool", "M"}};
    return names[type][varying];
}

void line(Writer *w, const char *format, ...) {
    fprintf(w->code, "%*s", (int)w->depth, "");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(w->code, format, arguments);
    va_end(arguments);
    fputc('\n', w->code);
}

const char *declare(Writer *w, const char *type, uint32_t count, const char *value) {
    const char *name = text_of("v%u", ++w->names), *size = count ? text_of("[%u]", count) : "";
    if (!w->state) {
        line(w, "%s %s%s%s%s;", type, name, size, value ? " = " : "", value ? value : "");
        return name;
    }
    fprintf(w->state, " %s %s%s;\n", type, name, size);
    if (value)
        line(w, "s->%s = %s;", name, value);
    return text_of("s->%s", name);
}

static const char *literal(const Node *node) {
    if (node->type == F32)
        return isfinite(node->constant) ? text_of("(%af)", node->constant)
                                        : text_of("as_f32(%#xu)", constant_bits(node));
    return node->type == U32 ? text_of("%uu", constant_bits(node))
                             : text_of("((int32_t)%uu)", constant_bits(node));
}

const char *operand(const Node *node, bool varying) {
    const char *name = is_constant(node) ? literal(node) : node->name;
    return varying && !node->varying ? text_of("splat_%s(%s)", SUFFIXES[node->type], name) : name;
}

/* The operands from `first` on, with commas between. */
static const char *operands(const Node *node, int first, bool varying) {
    const char *list = operand(node->arguments[first], varying);
    for (int i = first + 1; i < MOST_ARGUMENTS && node->arguments[i]; i++)
        list = text_of("%s, %s", list, operand(node->arguments[i], varying));
    return list;
}

static const char *bits_as(Scalar type, bool varying, const char *word) {
    return type == F32 && !varying ? text_of("as_f32(%s)", word)
                                   : text_of("(%s)%s", c_type(type, varying), word);
}

/* ---- Arithmetic ---- */

/* NULL unless C has an operator for it. */
static const char *c_operator(const Node *node) {
    static const char *const symbols[OP_CONSTANT] = {
        [OP_ADD] = "+", [OP_SUB] = "-", [OP_MUL] = "*",  [OP_DIV] = "/",  [OP_AND] = "&",
        [OP_OR] = "|",  [OP_XOR] = "^", [OP_SHL] = "<<", [OP_SHR] = ">>", [OP_EQ] = "==",
        [OP_NE] = "!=", [OP_LT] = "<",  [OP_LE] = "<="};
    const Node *divisor = node->op == OP_DIV && node->type != F32 ? node->arguments[1] : NULL;
    const bool may_trap = divisor && !(is_constant(divisor) && divisor->constant > 0);
    const bool gives_mask = node->varying && node->op >= OP_EQ && node->op <= OP_LE;
    return may_trap || gives_mask ? NULL : symbols[node->op];
}

static const char *arithmetic(const Node *node) {
#define AS_NAME(op, name) name,
    static const char *const names[] = {ARITHMETIC_OPS(AS_NAME)};
#undef AS_NAME
    const Node *x = node->arguments[0], *y = node->arguments[1];
    const bool varying = node->varying;
    const char *symbol = c_operator(node), *first = operand(x, varying);
    if (node->op == OP_SHL || node->op == OP_SHR)
        return text_of("%s %s (%s)%s", first, symbol, c_type(node->type, y->varying),
                       operand(y, false));
    if (symbol)
        return text_of("%s %s %s", first, symbol, operand(y, varying));
    if (node->op == OP_NEG)
        return text_of("-%s", first);
    if (node->op == OP_SELECT && !node->arguments[2]->varying)
        return text_of("%s ? %s : %s", operand(node->arguments[2], false), operand(y, varying),
                       first);
    if (node->op == OP_BITCAST)
        return bits_as(node->type, varying,
                       x->type == F32 && !varying ? text_of("as_u32(%s)", first) : first);
    return text_of("%c_%s_%s(%s)", varying ? 'v' : 's', names[node->op], SUFFIXES[x->type],
                   operands(node, 0, varying));
}

/* ---- Memory ---- */

static const char *resource_of(const Memory *memory) {
    return text_of("k->resources[%u]", memory->slot);
}

/* Tables and workgroup memory are declared on their first use, with room to read a whole row. */
static const char *words_of(Writer *w, Memory *memory) {
    if (memory->kind == MEMORY_BUFFER)
        return text_of("%s.words", resource_of(memory));
    if (memory->kind == MEMORY_PRIVATE)
        return memory->variable->name;
    if (!memory->name && memory->kind == MEMORY_WORKGROUP) {
        fprintf(w->workgroup, " uint32_t v%u[%u];\n", ++w->names, memory->words + ROW);
        memory->name = text_of("shared->v%u", w->names);
    } else if (!memory->name) {
        memory->name = text_of("%s_table%u", symbol_of(w->unit), ++w->names);
        fprintf(w->statics, "static const uint32_t %s[%u] = {", memory->name, memory->words + ROW);
        for (uint32_t i = 0; i < memory->words; i++)
            fprintf(w->statics, "%uu,", memory->table[i]);
        fprintf(w->statics, "};\n");
    }
    return memory->name;
}

void forget_writable_rows(Writer *w) {
    for (uint32_t i = 0; i < w->rows.count; i++)
        if (w->rows.items[i].memory && w->rows.items[i].memory->writable)
            w->rows.items[i].memory = NULL;
}

/* The run of rows around the load's own that the rest of its region reads too. A count of 1 means
 * that its word is the only one. */
static Rows plan_rows(const Region *region, uint32_t index) {
    const Node *load = region->nodes.items[index];
    uint64_t wanted = 0;
    bool alone = true;
    for (uint32_t i = index; i < region->nodes.count; i++) {
        const Node *other = region->nodes.items[i];
        if (load->memory->writable && (has_effects(other) || other->op >= OP_IF))
            break;
        if (other->op == OP_LOAD && other->memory == load->memory &&
            other->arguments[0] == load->arguments[0]) {
            wanted |= (uint64_t)1 << other->offset / ROW;
            alone &= other->offset == load->offset || other->offset / ROW != load->offset / ROW;
        }
    }
    uint32_t first = load->offset / ROW, end = first + 1;
    while (first > 0 && wanted >> (first - 1) & 1 && end - first < MOST_ROWS)
        first--;
    while (end < 64 && wanted >> end & 1 && end - first < MOST_ROWS)
        end++;
    Rows rows = {load->memory, load->arguments[0], first * ROW, (end - first) * ROW, NULL};
    if (alone && rows.count == ROW) {
        rows.first = load->offset;
        rows.count = 1;
    }
    return rows;
}

static const char *gathered_word(Writer *w, const Region *region, uint32_t index) {
    const Node *load = region->nodes.items[index];
    for (uint32_t i = w->rows.count; i-- > 0;) {
        const Rows rows = w->rows.items[i];
        if (rows.memory == load->memory && rows.index == load->arguments[0] &&
            load->offset - rows.first < rows.count)
            return rows.count == 1 ? rows.name
                                   : text_of("%s[%u]", rows.name, load->offset - rows.first);
    }
    Rows rows = plan_rows(region, index);
    const char *source = text_of("%s + %u, %s, %s", words_of(w, load->memory), rows.first,
                                 rows.index->name, w->mask);
    if (rows.count == 1) {
        rows.name = declare(w, "U", 0, text_of("load_word(%s)", source));
    } else {
        rows.name = declare(w, "U", rows.count, NULL);
        line(w, "load_rows(%s, %u, %s);", rows.name, rows.count / ROW, source);
    }
    PUSH(w->rows, rows);
    return gathered_word(w, region, index);
}

static const char *loaded(Writer *w, const Region *region, uint32_t index) {
    const Node *load = region->nodes.items[index], *at = load->arguments[0];
    const char *words = words_of(w, load->memory);
    if (!at->varying) {
        const char *word = text_of("(%s + %u)[%s]", words, load->offset, operand(at, false));
        return load->type == F32 ? text_of("*(const any_f32 *)&%s", word)
                                 : bits_as(load->type, load->varying, word);
    }
    if (load->variable && load->variable->varying)
        return text_of("load_private(%s, %s, %s)", words, at->name, w->mask);
    return bits_as(load->type, true, gathered_word(w, region, index));
}

static void write_masked(Writer *w, const Node *write, const char *target, const Node *value) {
    const char *text = operand(value, write->variable->varying);
    if (write->divergent)
        line(w, "%s = v_select_%s(%s, %s, %s);", target, SUFFIXES[value->type], target, text,
             w->mask);
    else
        line(w, "%s = %s;", target, text);
}

static void write_store(Writer *w, const Node *store) {
    const char *words = words_of(w, store->memory);
    const Node *at = store->arguments[0];
    uint32_t count = 1;
    while (count < ROW && store->arguments[count + 1])
        count++;
    if (store->variable && at->varying)
        line(w, "store_private(%s, %s, %s);", words, operands(store, 0, true), w->mask);
    else if (store->variable)
        write_masked(w, store, text_of("%s[%s]", words, operand(at, false)), store->arguments[1]);
    else if (store->varying)
        line(w, "store_%u(%s + %u, %s, %s);", count, words, store->offset, operands(store, 0, true),
             w->mask);
    else
        for (uint32_t i = 0; i < count; i++)
            line(w, "(%s + %u)[%s] = %s;", words, store->offset + i, operand(at, false),
                 operand(store->arguments[i + 1], false));
}

static void write_variable_node(Writer *w, const Node *node) {
    Variable *variable = node->variable;
    const char *type = c_type(variable->type, variable->varying);
    if (node->op == OP_CLEAR) {
        variable->name = declare(w, type, variable->words + ROW, NULL);
        line(w, "__builtin_memset(%s, 0, sizeof %s);", variable->name, variable->name);
    } else if (!variable->name) {
        variable->name = declare(w, type, 0, operand(node->arguments[0], variable->varying));
    } else {
        write_masked(w, node, variable->name, node->arguments[0]);
    }
}

/* ---- Operations that give several words ---- */

static const char *write_call(Writer *w, const Node *call) {
    const char *symbol = symbol_of(call->callee);
    fprintf(w->statics, "lane_function WIDE(%s);\n", symbol);
    const char *results = declare(w, "U", call->callee->result_count + 1, NULL);
    line(w, "{ U passed[%u];", call->passed.count + 1);
    for (uint32_t i = 0; i < call->passed.count; i++)
        if (call->passed.items[i])
            line(w, "passed[%u] = %s;", i, operand(call->passed.items[i], true));
    if (call->memory)
        line(w, "WIDE(trace_rays)(k, %s, passed, %s, &%s, WIDE(%s)); }", w->mask, results,
             resource_of(call->memory), symbol);
    else
        line(w, "WIDE(%s)(k, %s, passed, %s); }", symbol, w->mask, results);
    return results;
}

static const char *write_texture_read(Writer *w, const Node *node) {
    const char *name = declare(w, c_type(node->type, node->varying), 4, NULL);
    if (node->varying)
        line(w, "WIDE(texture_%s)((U *)%s, &%s, %s, %s);", node->text, name,
             resource_of(node->memory), operands(node, 0, true), w->mask);
    else
        line(w, "WIDE(texel_load)((any_u32 *)%s, &%s, %s);", name, resource_of(node->memory),
             operands(node, 0, false));
    return name;
}

static const char *value_of(Writer *w, const Region *region, uint32_t index) {
    const Node *node = region->nodes.items[index];
    switch (node->op) {
    case OP_READ:
        return node->variable->name;
    case OP_LOAD:
        return loaded(w, region, index);
    case OP_ATOMIC:
        return text_of("(%s)WIDE(atomic)(ATOMIC_%s, %d, %s + %u, %s, (U)%s, (U)%s, %s)",
                       c_type(node->type, true), node->text, node->memory->kind == MEMORY_BUFFER,
                       words_of(w, node->memory), node->offset, operand(node->arguments[0], true),
                       operand(node->arguments[1], true), operand(node->arguments[2], true),
                       w->mask);
    default:
        return arithmetic(node);
    }
}

/* What lies unchanged in memory is read where it is used: a local would only be spilled beside it.
 */
static bool needs_no_local(const Node *node) {
    if (node->op == OP_LOAD)
        return !node->variable && (node->varying || !node->memory->writable);
    return node->op == OP_BITCAST;
}

void write_operation(Writer *w, const Region *region, uint32_t index) {
    Node *node = region->nodes.items[index];
    switch (node->op) {
    case OP_INPUT:
        node->name =
            node->memory ? text_of("%s.%s", resource_of(node->memory), node->text) : node->text;
        break;
    case OP_PART:
        node->name = text_of("%s[%u]", node->arguments[0]->name, node->offset);
        break;
    case OP_TEXTURE_READ:
        node->name = write_texture_read(w, node);
        break;
    case OP_CALL:
        node->name = write_call(w, node);
        break;
    case OP_WRITE:
    case OP_CLEAR:
        write_variable_node(w, node);
        break;
    case OP_STORE:
        write_store(w, node);
        break;
    case OP_RESULT:
        line(w, "out[%u] = %s;", node->offset, operands(node, 0, true));
        break;
    case OP_TEXTURE_STORE:
        line(w, "WIDE(texture_store)(&%s, %s, %s);", resource_of(node->memory),
             operands(node, 0, true), w->mask);
        break;
    case OP_BARRIER:
        w->barriers++;
        line(w, "s->resume = %u; return; resume%u:;", w->barriers, w->barriers);
        break;
    default:
        node->name = value_of(w, region, index);
        node->name = needs_no_local(node)
                         ? text_of("(%s)", node->name)
                         : declare(w, c_type(node->type, node->varying), 0, node->name);
    }
    if (has_effects(node))
        forget_writable_rows(w);
}

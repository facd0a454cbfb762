#include "writer.h"

#include <ctype.h>
#include <stdlib.h>

/* An arm of up to this many plain operations runs without asking whether any lane takes it. */
enum { LONGEST_UNTESTED_ARM = 16 };

static void write_nodes(Writer *w, Region *region);

const char *symbol_of(const Unit *unit) {
    char *symbol = text_of("%s_%s%s", unit->file, unit->name, unit->is_plain ? "_plain" : "");
    for (char *letter = symbol; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    return symbol;
}

static const char *end_of(Writer *w, Region *region) {
    if (!region->label)
        region->label = text_of("end%u", ++w->names);
    return region->label;
}

static void write_region(Writer *w, Region *region, const char *opening) {
    const uint32_t rows = w->rows.count;
    line(w, "%s{", opening);
    w->depth++;
    if (region->kind == REGION_LOOP)
        forget_writable_rows(w);
    write_nodes(w, region);
    if (region->label && region->kind != REGION_LOOP)
        line(w, "%s:;", region->label);
    w->depth--;
    line(w, "}");
    if (region->label && region->kind == REGION_LOOP)
        line(w, "%s:;", region->label);
    w->rows.count = rows;
}

static bool is_short_and_plain(const Region *arm) {
    uint32_t cost = 0;
    for (uint32_t i = 0; i < arm->nodes.count; i++) {
        const Node *node = arm->nodes.items[i];
        const Op op = node->op;
        if (op > OP_PART && op != OP_READ && op != OP_WRITE && op != OP_EXIT)
            return false;
        cost += op == OP_DIV || op == OP_SQRT ? 8 : op != OP_READ && op != OP_BITCAST;
    }
    return cost <= LONGEST_UNTESTED_ARM;
}

static void write_arm(Writer *w, Region *arm) {
    if (arm->nodes.count)
        write_region(w, arm, is_short_and_plain(arm) ? "" : text_of("if (any(%s)) ", w->mask));
}

static void write_if(Writer *w, const Node *branch) {
    Region *const *arms = branch->regions;
    const char *m = w->mask, *condition = operand(branch->arguments[0], false);
    if (!branch->varying) {
        write_region(w, arms[0], text_of("if (%s) ", condition));
        if (arms[1]->nodes.count)
            write_region(w, arms[1], "else ");
        return;
    }
    const bool escaped = arms[0]->escaped || arms[1]->escaped;
    const char *before = declare(w, "M", 0, m);
    line(w, "%s &= %s;", m, condition);
    write_arm(w, arms[0]);
    const char *after = escaped ? declare(w, "M", 0, m) : NULL;
    if (escaped || arms[1]->nodes.count)
        line(w, "%s = without(%s, %s);", m, before, condition);
    write_arm(w, arms[1]);
    line(w, "%s %s %s;", m, escaped ? "|=" : "=", escaped ? after : before);
}

/* All lanes that enter come out again, unless some escape: then those that wait are counted. */
static void write_enter(Writer *w, Region *region) {
    const bool diverges = region->divergent_from != UINT32_MAX;
    if (diverges)
        region->waiting = declare(w, "M", 0, region->escaped ? "splat_bool(0)" : w->mask);
    write_region(w, region, region->kind == REGION_LOOP ? "for (;;) " : "");
    if (diverges)
        line(w, "%s %s %s;", w->mask, region->escaped ? "|=" : "=", region->waiting);
}

static void write_exit(Writer *w, const Node *node) {
    Region *target = node->regions[0];
    if (!node->divergent) {
        line(w, "goto %s;", end_of(w, target));
        return;
    }
    if (target->escaped)
        line(w, "%s |= %s;", target->waiting, w->mask);
    line(w, "%s = splat_bool(0);", w->mask);
}

static bool may_leave_no_lane(const Node *node) {
    if (node->op == OP_EXIT)
        return node->divergent;
    return node->regions[0]->escaped || (node->regions[1] && node->regions[1]->escaped);
}

static void write_nodes(Writer *w, Region *region) {
    for (uint32_t i = 0; i < region->nodes.count; i++) {
        const Node *node = region->nodes.items[i];
        if (node->op < OP_IF) {
            write_operation(w, region, i);
            continue;
        }
        if (node->op == OP_IF)
            write_if(w, node);
        else if (node->op == OP_ENTER)
            write_enter(w, node->regions[0]);
        else
            write_exit(w, node);
        if (may_leave_no_lane(node) && (i + 1 < region->nodes.count || region->kind == REGION_LOOP))
            line(w, "if (!any(%s)) goto %s;", w->mask, end_of(w, region));
    }
}

/* ---- Units ---- */

typedef struct Text {
    char *bytes;
    size_t size;
} Text;

static FILE *open_text(Text *text) {
    FILE *stream = open_memstream(&text->bytes, &text->size);
    if (!stream)
        fail((Location){"wgsl_to_c", 0}, "out of memory");
    return stream;
}

static void move_text(FILE *out, FILE *stream, Text *text) {
    fclose(stream);
    fputs(text->bytes, out);
    free(text->bytes);
}

/* A workgroup's packets run one after the other; with barriers, each as far as the next one. */
static void write_kernel(FILE *out, Writer *w, Text *code, Text *workgroup, Text *state) {
    const char *symbol = symbol_of(w->unit);
    const bool is_group = w->state || ftell(w->workgroup) > 0;
    fprintf(out, "struct %s_shared {\n uint32_t unused;\n", symbol);
    move_text(out, w->workgroup, workgroup);
    fprintf(out, "};\nstruct %s_state {\n uint32_t resume;\n M m;\n", symbol);
    if (w->state)
        move_text(out, w->state, state);
    fprintf(out, "};\n%s(%s, %u, %u) {\n", is_group ? "GROUP_KERNEL" : "KERNEL", symbol,
            w->unit->workgroup_size[0], w->unit->workgroup_size[1]);
    if (is_group)
        fprintf(out, " const uint32_t resume = s->resume;\n s->resume = FINISHED;\n");
    for (uint32_t i = 1; i <= w->barriers; i++)
        fprintf(out, " if (resume == %u) goto resume%u;\n", i, i);
    if (w->state)
        fprintf(out, " s->m = m;\n");
    move_text(out, w->code, code);
    fprintf(out, "}\n");
}

void write_unit(FILE *out, const Unit *unit) {
    Text code = {0}, workgroup = {0}, state = {0};
    Writer w = {.unit = unit,
                .code = open_text(&code),
                .statics = out,
                .workgroup = unit->kind == UNIT_KERNEL ? open_text(&workgroup) : NULL,
                .state = unit->has_barriers ? open_text(&state) : NULL,
                .mask = unit->has_barriers ? "s->m" : "m",
                .depth = 1};
    write_nodes(&w, unit->body);
    if (unit->kind == UNIT_KERNEL) {
        write_kernel(out, &w, &code, &workgroup, &state);
        return;
    }
    fprintf(out, "%s(%s) {\n", unit->kind == UNIT_FUNCTION ? "FUNCTION" : "STAGE", symbol_of(unit));
    move_text(out, w.code, &code);
    fprintf(out, "}\n");
}

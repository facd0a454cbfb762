/* Writes a unit as C over the types and functions of device/cpu/simd/lanes.h. `m` holds the active
 * lanes, and is never empty while anything but plain arithmetic runs. */
#ifndef WGSL_WRITER_H
#define WGSL_WRITER_H

#include "ir.h"

#include <stdio.h>

/* Neighbouring words that each lane has loaded from its own index. */
typedef struct Rows {
    const Memory *memory; /* NULL once they may be out of date */
    const Node *index;
    uint32_t first, count;
    const char *name;
} Rows;

typedef struct Writer {
    const Unit *unit;
    FILE *code;
    FILE *statics;   /* tables and prototypes */
    FILE *workgroup; /* members of the struct that a workgroup shares */
    FILE *state;     /* with barriers, the members of the struct that holds a packet's locals */
    const char *mask;
    uint32_t names, barriers, depth;
    LIST(Rows) rows; /* those in scope */
} Writer;

/* ---- write_control.c ---- */

/* Its name in the C, before the width's is added. */
const char *symbol_of(const Unit *unit);
void write_unit(FILE *out, const Unit *unit);

/* ---- write_operations.c ---- */

void line(Writer *w, const char *format, ...) PRINTF(2);
/* Gives the name of a new local. With no value, it is left unset; a count makes it an array. */
const char *declare(Writer *w, const char *type, uint32_t count, const char *value);
/* A uniform value is repeated in each lane if it is wanted as varying. */
const char *operand(const Node *node, bool varying);
/* For a node that is not control. */
void write_operation(Writer *w, const Region *region, uint32_t index);
void forget_writable_rows(Writer *w);

#endif

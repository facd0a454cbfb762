/* Describes what a stage holds, for the viewer's panel. */
#ifndef WEB_CONTENTS_H
#define WEB_CONTENTS_H

#include "stage.h"

/* A JSON object: counts, and the names of cameras, animations, variants and the first parts. */
void contents_write_json(const stage *shown, FILE *out);

#endif

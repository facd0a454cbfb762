/* What files may expand to. Each earns an allowance in proportion to its size, and all the models
 * of a scene share one free allowance, so neither a small file nor many can exhaust the memory. */
#ifndef PEN_IMPORT_BUDGET_H
#define PEN_IMPORT_BUDGET_H

#include "import/import.h"

/* Opens the account of a model whose own file has `size` bytes. */
void pen_import_open_budget(pen_import *import, size_t size);
/* What the model took from the free allowance, which later models of its scene go without. */
uint64_t pen_import_free_allowance_used(const pen_import *import);
/* Tells that so many of the bytes that were read are compressed images, which earn more. */
void pen_import_credit_images(pen_import *import, uint64_t size);

/* The bytes that are left. */
uint64_t pen_import_allowance(const pen_import *import);
/* Call it before allocating. Gives PEN_ERROR_LIMIT, with a message that has the cause alone. */
pen_result pen_import_spend(pen_import *import, uint64_t bytes);

/* Takes over a file that the model names, and gives its bytes, which last as long as the import;
 * NULL if memory ran out. However often the same content is named, it is kept and earns once. */
const uint8_t *pen_import_keep_file(pen_import *import, pen_bytes file);
void pen_import_close_budget(pen_import *import);

#endif

#include "import/budget.h"

#include "scene/model.h"

#include <string.h>

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
static const uint64_t FREE_ALLOWANCE = UINT64_C(2) << 20; /* keeps each run short */
#else
static const uint64_t FREE_ALLOWANCE = UINT64_C(512) << 20;
#endif
static const uint64_t PER_BYTE = 128, PER_IMAGE_BYTE = 512, MOST_EARNED = UINT64_C(16) << 30;

void pen_import_open_budget(pen_import *import, size_t size) {
    const pen_pool *models = &import->scene->models;
    uint64_t used = 0;
    for (size_t i = 0; i < models->count; i++)
        used += ((pen_model *const *)models->items)[i]->free_allowance_used;
    import->budget.free = FREE_ALLOWANCE - PEN_MIN(used, FREE_ALLOWANCE);
    import->budget.input = size;
}

static uint64_t earned(const pen_budget *budget) {
    /* Images may overlap within a file. */
    uint64_t images = PEN_MIN(budget->images, budget->input);
    return PEN_MIN(PER_BYTE * (budget->input - images) + PER_IMAGE_BYTE * images, MOST_EARNED);
}

uint64_t pen_import_free_allowance_used(const pen_import *import) {
    return import->budget.spent - PEN_MIN(earned(&import->budget), import->budget.spent);
}

void pen_import_credit_images(pen_import *import, uint64_t size) {
    import->budget.images += size;
}

uint64_t pen_import_allowance(const pen_import *import) {
    return import->budget.free + earned(&import->budget) - import->budget.spent;
}

pen_result pen_import_spend(pen_import *import, uint64_t bytes) {
    pen_budget *budget = &import->budget;
    if (bytes > pen_import_allowance(import))
        return pen_fail(PEN_ERROR_LIMIT,
                        "this expands the model past %llu MiB, the limit for a file of its size%s",
                        (unsigned long long)(budget->free + earned(budget)) >> 20,
                        budget->free < FREE_ALLOWANCE ? " beside the scene's other models" : "");
    budget->spent += bytes;
    return PEN_OK;
}

const uint8_t *pen_import_keep_file(pen_import *import, pen_bytes file) {
    pen_budget *budget = &import->budget;
    for (size_t i = 0; i < budget->files.count; i++) {
        const pen_bytes *known = &budget->files.items[i];
        if (known->size == file.size && !memcmp(known->data, file.data, file.size)) {
            free(file.data);
            return known->data;
        }
    }
    if (PEN_PUSH(budget->files, file)) {
        free(file.data);
        return NULL;
    }
    budget->input += file.size;
    return file.data;
}

void pen_import_close_budget(pen_import *import) {
    for (size_t i = 0; i < import->budget.files.count; i++)
        free(import->budget.files.items[i].data);
    free(import->budget.files.items);
    import->budget = (pen_budget){0};
}

#include "light_list.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD = offsetof(light_spec, ies) };

static size_t start_of(const light_list *list, size_t index) {
    return index ? list->ends[index - 1] : 0;
}

bool light_list_push(light_list *list, const light_spec *spec, app_error *error) {
    const size_t start = start_of(list, list->count);
    const size_t ies = strlen(spec->ies) + 1, image = strlen(spec->image) + 1;
    const size_t end = start + HEAD + ies + image;
    if (!app_reserve(&list->ends, &list->capacity, list->count + 1, sizeof *list->ends, error) ||
        !app_reserve(&list->bytes, &list->byte_capacity, end, 1, error))
        return false;
    memcpy(list->bytes + start, spec, HEAD);
    memcpy(list->bytes + start + HEAD, spec->ies, ies);
    memcpy(list->bytes + start + HEAD + ies, spec->image, image);
    list->ends[list->count++] = end;
    return true;
}

light_spec light_list_get(const light_list *list, size_t index) {
    const char *kept = list->bytes + start_of(list, index), *ies = kept + HEAD;
    const char *image = ies + strlen(ies) + 1;
    light_spec spec = {0};
    memcpy(&spec, kept, HEAD);
    memcpy(spec.ies, ies, strlen(ies) + 1);
    memcpy(spec.image, image, strlen(image) + 1);
    return spec;
}

void light_list_free(light_list *list) {
    free(list->ends);
    free(list->bytes);
}

/* Light specs, kept without the unused room in their paths: a scene file may hold a million. */
#ifndef APP_LIGHT_LIST_H
#define APP_LIGHT_LIST_H

#include "light_spec.h"

/* Empty when zeroed. Lower `count` to drop the latest. */
typedef struct light_list {
    size_t *ends; /* of each spec in `bytes` */
    size_t count, capacity;
    char *bytes;
    size_t byte_capacity;
} light_list;

bool light_list_push(light_list *list, const light_spec *spec, app_error *error);
light_spec light_list_get(const light_list *list, size_t index);
void light_list_free(light_list *list);

#endif

/* The profiles and images that lights use, as their part of the "lights" buffer. */
#ifndef PEN_RENDER_LIGHT_TABLES_H
#define PEN_RENDER_LIGHT_TABLES_H

#include "render/layout/lights.h"
#include "scene/scene.h"

typedef struct pen_table_source {
    uint64_t id, revision;
} pen_table_source;

/* Empty when zeroed. */
typedef struct pen_light_tables {
    PEN_ARRAY(pen_table_source) sources;
    PEN_ARRAY(pen_light_table) entries; /* their starts count from the first texel */
    PEN_ARRAY(uint32_t) texels;
    uint32_t latest;  /* the number that was asked for last */
    uint64_t version; /* changes with the rows */
} pen_light_tables;

/* Empties the tables if one of them is gone from the scene or has changed, and then gives true: the
 * numbers no longer hold. */
bool pen_light_tables_expire(pen_light_tables *tables, const pen_scene *scene);
/* The number of a profile's or a texture's table, which is made if need be; 0 for a null id. */
pen_result pen_light_tables_find(pen_light_tables *tables, const pen_scene *scene, uint64_t id,
                                 uint32_t *number);
void pen_light_tables_release(pen_light_tables *tables);

static inline size_t pen_light_tables_rows(const pen_light_tables *tables) {
    return tables->entries.count * LIGHT_TABLE_ROWS + tables->texels.count / 4;
}

#endif

#include "import/obj/regroup.h"

#include <stdio.h>

static pen_result regroup_run(pen_obj *obj, pen_names *keys, pen_obj_run run, pen_obj_part old,
                              pen_obj_sorter *sort, void *context) {
    pen_obj_part current = old;
    uint32_t corners = 3 - old.topology;
    for (uint32_t corner = run.start; corner < run.end; corner += corners) {
        pen_obj_part wanted = old;
        PEN_TRY(sort(context, corner, &wanted));
        if (corner == run.start || wanted.material != current.material ||
            wanted.one_sided != current.one_sided) {
            char key[32];
            snprintf(key, sizeof key, "%x %x %d", run.part, wanted.material, wanted.one_sided);
            PEN_TRY(pen_obj_start_run(obj, keys, key, wanted, corner, run.smoothing));
            current = wanted;
        }
        obj->runs.items[obj->runs.count - 1].end = corner + corners;
    }
    return PEN_OK;
}

pen_result pen_obj_regroup(pen_obj *obj, pen_obj_sorter *sort, void *context) {
    pen_obj old = *obj;
    obj->runs.items = NULL;
    obj->parts.items = NULL;
    obj->runs.count = obj->runs.capacity = obj->parts.count = obj->parts.capacity = 0;
    pen_names keys = {0};
    pen_result result = PEN_OK;
    for (size_t i = 0; i < old.runs.count && !result; i++)
        result = regroup_run(obj, &keys, old.runs.items[i], old.parts.items[old.runs.items[i].part],
                             sort, context);
    pen_names_release(&keys);
    free(old.runs.items);
    free(old.parts.items);
    return result;
}

/* Large files load, and small ones that would expand hugely do not. */
#include "document.h"

#include <stdio.h>

/* Loads `head`, then `count` items with commas between them, then `tail`. In an item, # is its
 * number counted from 1. */
static pen_result load_repeated(const char *head, const char *item, int count, const char *tail) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    char *start = write_json(head, "data.bin");
    fwrite(start, 1, strlen(start) - 1, out);
    for (int i = 1; i <= count; i++) {
        for (const char *at = item; *at; at++)
            if (*at == '#')
                fprintf(out, "%d", i);
            else
                fputc(*at, out);
        fputs(i < count ? "," : tail, out);
    }
    fputc('}', out);
    fclose(out);
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\'')
            text[i] = '"';
    pen_result result = load_bytes(text, size);
    free(text);
    return result;
}

static void a_deep_chain_and_a_wide_fan(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    assert_ok(load_repeated(MESH("") ",'nodes':[", "{'children':[#],'translation':[0.1,0,0]}",
                            COUNT, ",{'mesh':0}]"));
    assert_corner(0, 0, 10000, 0, 0);
    assert_ok(load_repeated(MESH("") ",'nodes':[", "{'mesh':0,'translation':[#,0,0]}", COUNT, "]"));
    assert_int_equal(scene_info().instance_count, COUNT);
    assert_int_equal(scene_info().mesh_count, 1);
    assert_fails(load_repeated("'nodes':[", "{'children':[#]}", COUNT, ",{'children':[0]}]"),
                 PEN_ERROR_BAD_FILE, "cycle");
}

static void counts_with_no_data_behind_them(void **state) {
    (void)state;
    int huge = add_accessor_json("'type':'VEC3','componentType':5126,'count':4000000000");
    int sparse = add_accessor_json(
        "'type':'VEC3','componentType':5126,'count':200000000,'sparse':{'count':1,"
        "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':0}}");
    const char *const limit = "expands the model past 512 MiB";
#define POSITIONS "'meshes':[{'primitives':[{'attributes':{'POSITION':%d}%s}]}]," ONE_NODE
    assert_refused(PEN_ERROR_LIMIT, limit, POSITIONS, huge, "");
    assert_refused(PEN_ERROR_LIMIT, limit, POSITIONS, sparse, "");
    assert_int_equal(add_indices(0, 1, 2), 3);
    assert_refused(PEN_ERROR_LIMIT, limit, POSITIONS, huge, ",'indices':3");
    assert_refused(PEN_ERROR_LIMIT, "nodes[0]: this brings the scene to 4000000000 instances",
                   MESH("") ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{"
                            "'attributes':{'SCALE':%d}}}}]",
                   huge);
    assert_refused(PEN_ERROR_LIMIT, limit, "'animations':[{'samplers':[{'input':%d}]}]",
                   add_accessor_json("'type':'SCALAR','componentType':5126,'count':4000000000"));
}

static void products_of_small_lists(void **state) {
    (void)state;
    enum { PRIMITIVES = 3000 };
    char head[1 << 16] = "'nodes':[{'mesh':0}";
    for (size_t i = 1, length = strlen(head); i < PRIMITIVES; i++)
        length += (size_t)sprintf(head + length, ",{'mesh':0}%s",
                                  i + 1 < PRIMITIVES ? "" : "],'meshes':[{'primitives':[");
    assert_fails(load_repeated(head, "{'attributes':{'POSITION':0}}", PRIMITIVES, "]}]"),
                 PEN_ERROR_LIMIT, "instances");

    add_accessor_json("'type':'VEC3','componentType':5126,'count':600000");
    add_accessor_json("'type':'VEC4','componentType':5121,'count':600000");
    assert_fails(load_repeated("'meshes':[{'primitives':[{'attributes':{'POSITION':1,'JOINTS_0':2,"
                               "'WEIGHTS_0':2}}]}],'skins':[{'joints':[0]}],'nodes':[",
                               "{'mesh':0,'skin':0}", 1000, "]"),
                 PEN_ERROR_LIMIT, "expands");
}

static void json_of_odd_shapes(void **state) {
    (void)state;
    assert_ok(load_repeated("'extras':{", "'key#':0", 10000, "}"));
    assert_fails(load_repeated("'nodes':[{", "'key#':0", 257, "}]"), PEN_ERROR_LIMIT,
                 "nodes[0]: has more than 256 members");
    assert_fails(load_repeated("'extras':", "[0", 100000, ""), PEN_ERROR_LIMIT, "deeper than 128");
    assert_ok(load_repeated(MESH("") ",'nodes':[{'mesh':0,'name':'", "é", 1000, "'}]"));
    const char *name = instance_at(0)->name;
    assert_in_range(strlen(name), 250, 255);
    assert_int_not_equal((uint8_t)name[strlen(name) - 1], 0xC3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(a_deep_chain_and_a_wide_fan), document_test(counts_with_no_data_behind_them),
        document_test(products_of_small_lists), document_test(json_of_odd_shapes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

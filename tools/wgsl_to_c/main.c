/* Translates WGSL into vector C for the CPU back end. docs/cpu.md describes how.
 *
 *   wgsl_to_c BUILTINS FOLDER SHADER...        the library's passes: a C file for each of the
 *                                              embedded shaders, and program.c to list them
 *   wgsl_to_c BUILTINS OUTPUT --kernel FILE    a kernel of a test's, all in one C file
 */
#include "device/shader_join.h"
#include "lowering.h"
#include "render/layout/features.h"
#include "writer.h"

#include <errno.h>
#include <stdlib.h>

/* The loop over a tile's lights is short enough for unused features to cost it a third of its time,
 * so its pass is built a second time without these. */
static const char PLAIN_PASS[] = "passes/shade.wgsl";
static const pen_features BEYOND_PLAIN =
    FEATURE_BLINN_PHONG | FEATURE_GGX_TEXTBOOK | FEATURE_CLEARCOAT | FEATURE_SHEEN |
    FEATURE_TRANSMISSION | FEATURE_IRIDESCENCE | FEATURE_ANISOTROPY | FEATURE_DIFFUSE_TRANSMISSION |
    FEATURE_AREA_LIGHTS | FEATURE_LIGHT_TABLES | FEATURE_BUDGET | FEATURE_BRUTE_FORCE |
    FEATURE_ILLUMINANCE;

/* NULL if it cannot be read. */
static char *read_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t room = 0;
    char *copy = text_of("%s", getdelim(&text, &room, 0, file) > 0 ? text : "");
    free(text);
    fclose(file);
    return copy;
}

static char *require_file(const char *path) {
    char *text = read_file(path);
    if (!text)
        fail((Location){path, 0}, "%s", strerror(errno));
    return text;
}

static Declarations read_builtins(const char *path) {
    const char *text = require_file(path);
    LIST(Location) lines = {0};
    for (const char *at = text; at; at = strchr(at + 1, '\n'))
        PUSH(lines, (Location){path, lines.count + 1});
    return parse(tokenize(text, lines.items));
}

static void translate(Program *program, const char *shader) {
    pen_joined_shader joined;
    if (pen_shader_join(&(pen_shader_request){.file = shader, .features_as_overrides = true},
                        &joined)) {
        pen_joined_shader_release(&joined);
        fprintf(stderr, "%s\n", pen_last_error());
        exit(EXIT_FAILURE);
    }
    LIST(Location) lines = {0};
    for (size_t i = 0; i < joined.places.count; i++)
        PUSH(lines, (Location){joined.places.items[i].file, joined.places.items[i].line});
    Module module = {0};
    for (uint32_t i = 0; i < joined.binding_count; i++)
        PUSH(module.bindings,
             (Binding){text_of("%s", joined.bindings[i].resource), joined.bindings[i].is_srgb});
    const char *text = text_of("%s", joined.text.items);
    pen_joined_shader_release(&joined);
    module.declarations = parse(tokenize(text, lines.items));
    lower_module(program, &module);
}

static void write_table(FILE *out, const Program *program) {
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Unit *unit = program->units.items[i];
        if (unit->kind != UNIT_FUNCTION)
            fprintf(out, "pen_cpu_%s WIDE(%s);\n", unit->kind == UNIT_KERNEL ? "kernel" : "stage",
                    symbol_of(unit));
    }
    fprintf(out, "static const pen_cpu_entry entries[] = {\n");
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Unit *unit = program->units.items[i];
        if (unit->kind != UNIT_FUNCTION)
            fprintf(
                out,
                " {\"%s\", \"%s\", .%s = WIDE(%s), .outputs = %u, .flat = %#x, .lacks = %#llx},\n",
                unit->file, unit->name, unit->kind == UNIT_KERNEL ? "kernel" : "stage",
                symbol_of(unit), unit->result_count, unit->flat_results,
                unit->is_plain ? (unsigned long long)BEYOND_PLAIN : 0);
    }
    fprintf(out, " {0}};\nconst pen_cpu_program WIDE(program) = {PEN_CPU_LANES, entries, {\n");
    for (uint32_t i = 0; i < PEN_CPU_SLOTS; i++)
        if (program->resources[i])
            fprintf(out, " [%u] = \"%s\",\n", i, program->resources[i]);
    fprintf(out, "}};\n");
}

/* Writes the units of one shader file, or with NULL of all, and leaves an unchanged file alone. */
static void write_file(const char *path, const Program *program, const char *shader, bool table) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        fail((Location){path, 0}, "out of memory");
    fprintf(out, "/* Made by wgsl_to_c. */\n#include \"device/cpu/kernel.h\"\n");
    const char *include = "#include \"device/cpu/simd/lanes.h\"\n";
    for (uint32_t i = 0; i < program->units.count; i++) {
        if (shader && !same(program->units.items[i]->file, shader))
            continue;
        fputs(include, out);
        include = "";
        write_unit(out, program->units.items[i]);
    }
    if (table)
        write_table(out, program);
    fclose(out);
    const char *old = read_file(path);
    if (!old || !same(old, text)) {
        FILE *file = fopen(path, "w");
        if (!file || fputs(text, file) < 0 || fclose(file))
            fail((Location){path, 0}, "%s", strerror(errno));
    }
    free(text);
}

static void translate_passes(Program *program, const char *folder, char **shaders) {
    const Features all = program->features;
    program->features.off |= BEYOND_PLAIN;
    program->is_plain = true;
    translate(program, PLAIN_PASS);
    program->features = all;
    program->is_plain = false;
    for (; *shaders; shaders++)
        translate(program, *shaders);
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        char *name = text_of("%s", file->name);
        for (char *slash = name; (slash = strchr(slash, '/'));)
            *slash = '_';
        if (strstr(name, ".wgsl"))
            write_file(text_of("%s/%s.c", folder, name), program, file->name, false);
    }
    write_file(text_of("%s/program.c", folder), program, "", true);
}

int main(int count, char **arguments) {
    if (count < 4)
        fail((Location){"wgsl_to_c", 0}, "it takes the builtins, an output and shaders");
    Program program = {
        .builtins = read_builtins(arguments[1]),
        .features = {.on = FEATURE_PACKETS, .off = FEATURE_LOOP_GUARD | FEATURE_STACKED}};
    if (count == 5 && same(arguments[3], "--kernel")) {
        translate(&program, text_of("%s\n", require_file(arguments[4])));
        write_file(arguments[2], &program, NULL, true);
    } else {
        translate_passes(&program, arguments[2], arguments + 3);
    }
    return EXIT_SUCCESS;
}

/* A model and its library, saved as other systems and editors save them, give the same scene. */
#include "model_files.h"

#include <locale.h>
#include <stdio.h>

static const char OBJ[] = "mtllib saved.mtl\nv 0.5 0 0\nv 1.5 0 0\nv 1.5 1.25 0\nv 0.5 1 0\n"
                          "vt 0.25 0.5\nvn 0 0.5 0.5\nusemtl oak\nf 1/1/1 2/1/1 3/1/1 4/1/1\n";
static const char MTL[] = "newmtl oak\nKd 0.25 0.5 0.75\nNs 41.75\nmap_Kd -s 0.5 0.5 oak.png\n";

static uint64_t clean;

static uint64_t digest_of(const char *path) {
    assert_ok(load_model(path, PEN_LOAD_STRICT));
    return loaded_digest();
}

static int load_the_clean_files(void **state) {
    (void)state;
    put_png("oak.png", 1, 1, &(uint32_t){0x112233ff});
    put_text("saved.mtl", MTL);
    clean = digest_of(put_text("saved.obj", OBJ));
    assert_near(loaded_material(0)->desc.shininess, 41.75, 0);
    assert_non_null(loaded_texture(0, PEN_MAP_BASE_COLOR));
    return 0;
}

typedef struct change {
    const char *start, *from, *to;
    size_t cut; /* from the end */
} change;

static const char *put_changed(const char *name, const char *text, change how) {
    char changed[2048], *end = stpcpy(changed, how.start);
    while (*text)
        if (how.from && !strncmp(text, how.from, strlen(how.from))) {
            end = stpcpy(end, how.to);
            text += strlen(how.from);
        } else {
            *end++ = *text++;
        }
    return put_bytes(name, changed, (size_t)(end - changed) - how.cut);
}

static void other_spellings(void **state) {
    (void)state;
    static const change changes[] = {
        {"\xef\xbb\xbf", "\n", "\r\n", 0},
        {"", "\n", "\r", 0},
        {"", "\n", "\r\r\n", 0},
        {"", NULL, NULL, 1},
        {"", " ", "\t", 0},
        {"  ", "\n", " \t \n\n\t", 0},
        {"", " ", "   ", 0},
        {"", " ", " \\\n", 0},
        {"", " ", "\\ \r\n  ", 0},
        {"# from C:\\models\\\n", "\n", " # a note\n", 0},
        {"", "0.5", "+5.0E-001", 0},
        {"", "0.5", ".5", 0},
        {"", "0.5", "0,5", 0},
        {"", "Kd", "KD", 0},
        {"", "\nNs", "\nmap_Ka C:\\maps\\\nNs", 0},
        {"", "\nNs", "\nmap_Ks\nKe\nNs", 0},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(changes); i++) {
        put_changed("saved.mtl", MTL, changes[i]);
        require(digest_of(put_changed("saved.obj", OBJ, changes[i])) == clean, "change %zu", i);
    }
}

static const char *put_utf16(const char *name, const char *text, size_t low_byte) {
    uint8_t wide[1024] = {0};
    wide[low_byte] = 0xff;
    wide[!low_byte] = 0xfe;
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i + low_byte] = (uint8_t)text[i];
    return put_bytes(name, wide, 2 + 2 * strlen(text));
}

static void utf16_of_either_order(void **state) {
    (void)state;
    for (size_t low_byte = 0; low_byte < 2; low_byte++) {
        put_utf16("saved.mtl", MTL, low_byte);
        assert_int_equal(digest_of(put_utf16("saved.obj", OBJ, low_byte)), clean);
    }
}

static void a_host_whose_locale_has_a_decimal_comma(void **state) {
    (void)state;
    put_text("comma.txt",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    char command[512];
    snprintf(command, sizeof command, "localedef --quiet -c -i %s %s", scratch_file("comma.txt"),
             scratch_file("comma"));
    require(system(command) != -1, "cannot run localedef");
    setenv("LOCPATH", scratch_file(""), 1);
    require(setlocale(LC_NUMERIC, "comma"), "localedef made no locale: install Debian's locales");
    assert_string_equal(localeconv()->decimal_point, ",");
    put_text("saved.mtl", MTL);
    /* So many digits take the parser's slow path. */
    change longer = {"", "0.5", "0.50000000000000000000000001", 0};
    assert_int_equal(digest_of(put_changed("saved.obj", OBJ, longer)), clean);
    setlocale(LC_NUMERIC, "C");
}

static void every_truncation_loads_or_names_the_file(void **state) {
    (void)state;
    for (int library = 0; library < 2; library++)
        for (size_t size = 0; size < strlen(library ? MTL : OBJ); size++) {
            put_bytes("saved.mtl", MTL, library ? size : strlen(MTL));
            pen_result result =
                load_model(put_bytes("saved.obj", OBJ, library ? strlen(OBJ) : size), 0);
            if (result)
                assert_fails(result, PEN_ERROR_BAD_FILE,
                             library ? "saved.mtl, line" : "saved.obj: ");
            assert_int_equal(last_load.scene->instances.count, result ? 0 : 1);
        }
}

static void zbrush_paints_in_comments(void **state) {
    (void)state;
#define PAINTED(more) "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB " more "\nf 1 2 3\n"
    assert_ok(load_obj(PAINTED("ffff8000ff000000\r\n#MRGB 000000FF"), NULL, PEN_LOAD_STRICT));
    const float expected[] = {1, 0.2159f, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1};
    for (size_t i = 0; i < PEN_COUNT_OF(expected); i++)
        assert_near(loaded_mesh(0)->colors[i], expected[i], 1e-4);
    assert_ok(load_obj(PAINTED("ffffffffffffffffffffffff"), NULL, PEN_LOAD_STRICT));
    assert_null(loaded_mesh(0)->colors);
    assert_ok(load_obj(PAINTED("ffff8000ff00"), NULL, 0));
    assert_warned("1 colours for 3 vertices");
    assert_null(loaded_mesh(0)->colors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings),
        cmocka_unit_test(zbrush_paints_in_comments),
        cmocka_unit_test(utf16_of_either_order),
        cmocka_unit_test(a_host_whose_locale_has_a_decimal_comma),
        cmocka_unit_test(every_truncation_loads_or_names_the_file),
    };
    return cmocka_run_group_tests(tests, load_the_clean_files, NULL);
}

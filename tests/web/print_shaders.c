/* Prints every shader for the browser's tests: with all the features that it tests, with none, and
 * with each changed in turn. A line that starts with "//// " names each. */
#include "device/webgpu/shader_source.h"
#include "shaders/constants.h"

#include <stdio.h>
#include <string.h>

/* The guard is for one native driver, and brute force takes code away. */
static const uint32_t FULLEST = ~(FEATURE_LOOP_GUARD | FEATURE_BRUTE_FORCE);

/* Gives the features that the shader tests. */
static uint32_t print_variant(const char *name, uint32_t features) {
    static const pen_device no_device;
    pen_shader_source source = {0};
    pen_result failed = pen_shader_assemble(&no_device, name, features, &source);
    printf("//// %s", name);
    if (FULLEST & ~features)
        printf(" without features 0x%x", FULLEST & ~features & source.tested_features);
    /* An error's message is no WGSL, so the test fails and shows it. */
    printf("\n%s\n", failed ? pen_last_error() : source.text.items);
    free(source.text.items);
    return source.tested_features;
}

int main(void) {
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        if (!strstr(file->text, "@compute") && !strstr(file->text, "@vertex"))
            continue;
        uint32_t tested = print_variant(file->name, FULLEST) & ~FEATURE_LOOP_GUARD;
        if (tested)
            print_variant(file->name, 0);
        for (uint32_t bit = 1; bit; bit <<= 1)
            if (tested & bit)
                print_variant(file->name, FULLEST ^ bit);
    }
    return 0;
}

/* Prints every shader for the browser's tests: with no feature, with all that it tests, and with
 * each of those left out in turn. A line that starts with "//// " names each. */
#include "gpu/shader_source.h"

#include <stdio.h>
#include <string.h>

/* Gives the features that the shader tests. */
static uint32_t print_variant(const char *name, uint32_t features) {
    static const pen_gpu no_device;
    pen_shader_source source = {0};
    pen_result failed = pen_shader_assemble(&no_device, name, features, &source);
    /* An error's message is no WGSL, so the test fails and shows it. */
    printf("//// %s", name);
    if (~features)
        printf(" without features 0x%x", ~features & source.tested_features);
    printf("\n%s\n", failed ? pen_last_error() : source.text.items);
    free(source.text.items);
    return source.tested_features;
}

int main(void) {
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        if (!strstr(file->text, "@compute") && !strstr(file->text, "@vertex"))
            continue;
        uint32_t tested = print_variant(file->name, ~0u);
        if (tested)
            print_variant(file->name, 0);
        for (uint32_t bit = 1; bit; bit <<= 1)
            if (tested & bit)
                print_variant(file->name, ~bit);
    }
    return 0;
}

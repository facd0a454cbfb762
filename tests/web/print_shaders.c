/* Prints every shader for the browser's tests: with all the features that it tests, with none, and
 * with each changed in turn. A line that starts with "//// " names each. */
#include "device/shader_join.h"
#include "render/layout/features.h"

#include <stdio.h>
#include <string.h>

/* Two are for native back ends, and brute force takes code away. */
static const pen_features FULLEST = ~(FEATURE_LOOP_GUARD | FEATURE_PACKETS | FEATURE_BRUTE_FORCE);

/* Gives the features that the shader tests. */
static pen_features print_variant(const char *name, pen_features features) {
    pen_joined_shader source;
    pen_result failed =
        pen_shader_join(&(pen_shader_request){.file = name, .features = features}, &source);
    printf("//// %s", name);
    if (FULLEST & ~features)
        printf(" without features 0x%llx",
               (unsigned long long)(FULLEST & ~features & source.tested_features));
    /* An error's message is no WGSL, so the test fails and shows it. */
    printf("\n%s\n", failed ? pen_last_error() : source.text.items);
    const pen_features tested = source.tested_features;
    pen_joined_shader_release(&source);
    return tested;
}

int main(void) {
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        if (!strstr(file->text, "@compute") && !strstr(file->text, "@vertex"))
            continue;
        pen_features tested =
            print_variant(file->name, FULLEST) & ~(FEATURE_LOOP_GUARD | FEATURE_PACKETS);
        if (tested)
            print_variant(file->name, 0);
        for (pen_features bit = 1; bit; bit <<= 1)
            if (tested & bit)
                print_variant(file->name, FULLEST ^ bit);
    }
    return 0;
}

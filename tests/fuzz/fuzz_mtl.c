#include "model_harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load_and_remove("fuzz.obj",
                    TEXT("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\np 1\n"
                         "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl c d\nf 1 2 3\n"),
                    (text){data, size});
    return 0;
}

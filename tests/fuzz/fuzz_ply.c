#include "model_harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load_and_remove("fuzz.ply", (text){data, size}, TEXT(""));
    return 0;
}

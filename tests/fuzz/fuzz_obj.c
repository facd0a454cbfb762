#include "model_harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load_and_remove("fuzz.obj", (text){data, size},
                    TEXT("newmtl a\nmap_Kd c\nnewmtl b\nPr 0.5\nbump h\n"));
    return 0;
}

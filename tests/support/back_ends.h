/* The linker sends every opening of a device through back_ends.c. There the variable TEST_ADAPTER
 * stands in for a missing choice, and a CPU device learns to build the kernels that tests bring. */
#ifndef BACK_ENDS_H
#define BACK_ENDS_H

/* Translates WGSL to the scratch file kernel.c. Gives NULL, or what the translator complained of,
 * valid until the next call. */
const char *translate_kernel(const char *text);

#endif

/* Files that appear whole or not at all. */
#ifndef PEN_SUPPORT_WHOLE_FILE_H
#define PEN_SUPPORT_WHOLE_FILE_H

#include <stddef.h>

typedef struct pen_file_part {
    const void *data;
    size_t size;
} pen_file_part;

/* Writes the parts in order, and gives 0 or an errno value. A failure leaves an earlier file as it
 * was; success keeps its permissions. A symbolic link is followed, and a device or a pipe is
 * written in place. */
int pen_write_whole_file(const char *path, const pen_file_part *parts, size_t count);

#endif

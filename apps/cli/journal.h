/* The record of what made each output: a hidden file in its folder. docs/batch.md has the format.
 * A record holds the digest of the output too, so no order of writing or crashing makes it lie. */
#ifndef CLI_JOURNAL_H
#define CLI_JOURNAL_H

#include "inputs.h"
#include "key_map.h"
#include "options.h"

#define JOURNAL_NAME ".penumbra-journal"

/* The inputs as a record holds them, for outputs in the folder of this one. NULL if memory ran out;
 * else free it. */
char *journal_format_inputs(const char *output, const input_list *files);
/* Records the output as it is now, and gives 0 or an errno value. Any thread or process may call.
 */
int journal_append(const char *output, uint64_t recipe, const char *inputs);

typedef struct journal_index {
    char folder[OPTION_PATH_MAX];
    FILE *file;
    off_t indexed;   /* how far */
    key_map records; /* from a name's digest to 1 + the offset of its latest record */
    size_t last_used;
} journal_index;

/* The journals that were consulted last. Zero it first. */
typedef struct journal_reader {
    journal_index folders[32];
    size_t uses;
    char *line;
    size_t line_capacity;
} journal_reader;

/* It lasts until the reader is used again. */
typedef struct journal_record {
    uint64_t size, digest, recipe;
    char *inputs;
} journal_record;

/* Whether the output exists, and has a record with its size. */
bool journal_find(journal_reader *reader, const char *output, journal_record *record);
/* Whether the output and all its inputs are as the record has them. This uses the record up. */
bool journal_confirm(const char *output, journal_record *record);
/* It may be used again. */
void journal_close(journal_reader *reader);

#endif

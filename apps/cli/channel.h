/* Messages between a batch's supervisor and its worker, over a socket. */
#ifndef CLI_CHANNEL_H
#define CLI_CHANNEL_H

#include "app.h"

typedef enum message_kind {
    MESSAGE_JOB,    /* to the worker: `value` is its line, and the text the manifest's */
    MESSAGE_RESULT, /* `value` is a job_status, and the text the result line */
    MESSAGE_FACT,   /* of the file guard: `number` is the key */
    MESSAGE_STOP    /* the batch cannot go on, for the reason in the text */
} message_kind;

enum { JOB_IN_SHARD = 1 << 0, JOB_ALONE = 1 << 1 };

typedef struct message {
    uint32_t kind, flags;
    uint64_t number, value;
    size_t size; /* of the text that follows */
} message;

typedef struct byte_queue {
    char *bytes;
    size_t start, end, capacity;
} byte_queue;

/* Zero all but the socket. Its two directions may be used by two threads. */
typedef struct channel {
    int socket;
    byte_queue incoming, outgoing;
    bool ended; /* nothing more will come */
} channel;

void channel_close(channel *link);

/* Only queues it. False if memory ran out. */
bool channel_put(channel *link, message head, const char *text);
bool channel_has_unsent(const channel *link);
/* Sends all that is queued, or without `wait`, what the socket takes at once. */
void channel_flush(channel *link, bool wait);

/* Gives the next message's text, which lasts until the next call; or NULL if the channel has ended,
 * or without `wait`, if no message is there yet. */
const char *channel_take(channel *link, message *head, bool wait);

#endif

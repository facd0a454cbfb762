#include "channel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

void channel_close(channel *link) {
    close(link->socket);
    free(link->incoming.bytes);
    free(link->outgoing.bytes);
    *link = (channel){.socket = -1};
}

static bool make_room(byte_queue *queue, size_t size) {
    if (queue->start && queue->start >= queue->end - queue->start) {
        memmove(queue->bytes, queue->bytes + queue->start, queue->end - queue->start);
        queue->end -= queue->start;
        queue->start = 0;
    }
    app_error unused;
    return app_reserve(&queue->bytes, &queue->capacity, queue->end + size, 1, &unused);
}

bool channel_put(channel *link, message head, const char *text) {
    byte_queue *queue = &link->outgoing;
    if (!make_room(queue, sizeof head + head.size))
        return false;
    memcpy(queue->bytes + queue->end, &head, sizeof head);
    memcpy(queue->bytes + queue->end + sizeof head, text, head.size);
    queue->end += sizeof head + head.size;
    return true;
}

bool channel_has_unsent(const channel *link) {
    return link->outgoing.start < link->outgoing.end;
}

void channel_flush(channel *link, bool wait) {
    byte_queue *queue = &link->outgoing;
    while (channel_has_unsent(link)) {
        const ssize_t sent =
            send(link->socket, queue->bytes + queue->start, queue->end - queue->start,
                 MSG_NOSIGNAL | (wait ? 0 : MSG_DONTWAIT));
        if (sent >= 0)
            queue->start += (size_t)sent;
        else if (errno == EAGAIN)
            return;
        else if (errno != EINTR) /* the other end is gone, as reading will tell */
            queue->start = queue->end;
    }
}

const char *channel_take(channel *link, message *head, bool wait) {
    byte_queue *queue = &link->incoming;
    while (!link->ended) {
        const size_t held = queue->end - queue->start;
        if (held >= sizeof *head) {
            memcpy(head, queue->bytes + queue->start, sizeof *head);
            if (held - sizeof *head >= head->size) {
                queue->start += sizeof *head + head->size;
                return queue->bytes + queue->start - head->size;
            }
        }
        const ssize_t got =
            make_room(queue, READ_SIZE)
                ? recv(link->socket, queue->bytes + queue->end, READ_SIZE, wait ? 0 : MSG_DONTWAIT)
                : 0;
        if (got > 0)
            queue->end += (size_t)got;
        else if (got && errno == EAGAIN)
            break;
        else
            link->ended = !got || errno != EINTR;
    }
    return NULL;
}

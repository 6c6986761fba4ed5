// What a container can send to the host.
#include <fcntl.h>
#include <stdint.h>

#include "docker/inbox.h"

static int open_null(void *context) {
    (void)context;
    return open("/dev/null", O_RDWR | O_NONBLOCK);
}

static int connect_null(void *context, const char *tools) {
    if (strchr(tools, '/'))
        abort();
    return open_null(context);
}

static void read_note(void *context, const char *text) {
    *(size_t *)context += strlen(text);
}

static void take_builds(Inbox *inbox) {
    while (inbox_next(inbox))
        inbox_remove(inbox);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Inbox inbox;
    size_t noted = 0;
    inbox_init(&inbox, (InboxHandlers){&noted, connect_null, open_null, open_null, read_note});
    PollSet polled = {0};
    Error error;
    // The host does its other work between pieces, which split frames anywhere.
    for (Str rest = {(const char *)data, size}; rest.size;) {
        Str piece = {rest.data, rest.size < 23 ? rest.size : 23};
        rest = str_from(rest, piece.size);
        if (!tunnel_receive(&inbox.tunnel, piece, &error))
            break;
        polled.count = 0;
        tunnel_watch(&inbox.tunnel, &polled);
        poll(polled.items, polled.count, 0);
        tunnel_serve(&inbox.tunnel, &polled);
        take_builds(&inbox);
    }
    inbox_cut_off(&inbox);
    take_builds(&inbox);
    if (inbox.fact_bytes || inbox.log_bytes)
        abort();
    vec_close(&polled);
    inbox_close(&inbox);
    return 0;
}

// The host's cache serves a result only if the container has the system files it was made with, and
// asks about them over a channel. Each build gets a new one, which tells the cache to look afresh.
#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/system/survey_socket.h"
#include "relay.h"

typedef struct {
    int fd;
    Identity identity;
} Surveyor;

static void *answer(void *context) {
    Surveyor *surveyor = context;
    identity_assume(&surveyor->identity);
    survey_socket_serve(surveyor->fd);
    close(surveyor->fd);
    free(surveyor);
    return NULL;
}

void survey_offer(Tunnel *tunnel, const Identity *identity) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    Surveyor *surveyor = memory_alloc(1, sizeof *surveyor);
    *surveyor = (Surveyor){ends[1], *identity};
    pthread_t thread;
    if (pthread_create(&thread, NULL, answer, surveyor) != 0)
        memory_exhausted();
    pthread_detach(thread);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    tunnel_open(tunnel, ends[0], (Str){"survey", sizeof "survey"});
}

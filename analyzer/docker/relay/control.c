#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "relay.h"

enum { PETITION_LIMIT = 32, HANDOVER_MILLIS = 5000 };

static const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = CONTROL_PATH};

bool control_open(Control *control, Error *error) {
    *control =
        (Control){.listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    unlink(CONTROL_PATH);
    return (bind(control->listener, (const struct sockaddr *)&address, sizeof address) == 0 &&
            listen(control->listener, PETITION_LIMIT) == 0) ||
           error_errno(error, "cannot create " CONTROL_PATH);
}

void control_watch(const Control *control, PollSet *polled) {
    if (control->petitions.count < PETITION_LIMIT)
        vec_push(polled, (struct pollfd){.fd = control->listener, .events = POLLIN});
    vec_each (petition, &control->petitions)
        if (!petition->request)
            vec_push(polled, (struct pollfd){.fd = petition->fd, .events = POLLIN});
}

static bool is_allowed(const Petition *petition) {
    struct ucred peer = {.uid = 1};
    getsockopt(petition->fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return petition->request == CONTROL_READY || petition->request == CONTROL_FLUSH ||
           petition->request == CONTROL_NEWS ||
           (petition->request == CONTROL_QUIT && peer.uid == 0);
}

void control_serve(Control *control) {
    enum { REFUSED = '!' };
    if (control->petitions.count < PETITION_LIMIT) {
        int fd = accept4(control->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0)
            vec_push(&control->petitions, (Petition){.fd = fd});
    }
    vec_each (petition, &control->petitions) {
        if (petition->request || (read(petition->fd, &petition->request, 1) < 0 && errno == EAGAIN))
            continue;
        if (!is_allowed(petition))
            petition->request = REFUSED;
    }
    control_answer(control, REFUSED, "only root may ask that of the relay");
}

bool control_has(const Control *control, char request) {
    vec_each (petition, &control->petitions)
        if (petition->request == request)
            return true;
    return false;
}

void control_answer(Control *control, char request, const char *text) {
    size_t kept = 0;
    vec_each (petition, &control->petitions) {
        if (petition->request == request) {
            files_write_all(petition->fd, text, strlen(text));
            close(petition->fd);
        } else {
            control->petitions.items[kept++] = *petition;
        }
    }
    control->petitions.count = kept;
}

int control_ask(char request) {
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0 &&
                   send(fd, &request, 1, MSG_NOSIGNAL) == 1))
        return fd;
    close(fd);
    return -1;
}

bool control_take_over(Error *error) {
    int lock = open(RELAY_HOME, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return error_errno(error, "cannot open " RELAY_HOME);
    for (int64_t start = units_steady_millis(); flock(lock, LOCK_EX | LOCK_NB) != 0;
         poll(NULL, 0, 2)) {
        if (units_steady_millis() - start > HANDOVER_MILLIS)
            return error_set(error, "another relay in the container does not answer");
        int other = control_ask(CONTROL_QUIT);
        if (other < 0)
            continue;
        char objection[256];
        ssize_t size = read(other, objection, sizeof objection);
        close(other);
        if (size > 0)
            return error_set(error, "%.*s", (int)size, objection);
    }
    return true;
}

#include "bzwhy/system/system.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/system/survey_socket.h"
#include "parts.h"

// Longer than a survey takes when it need read no file.
enum { PATIENCE_MICROS = 150000, SILENCE_SECONDS = 60, MICROS = 1000000 };

struct System {
    pthread_mutex_t lock;
    pthread_cond_t left;
    bool is_entered;
    int64_t entered_at;
    int next_fd;

    // These belong to the thread that has entered.
    Parts parts;
    int64_t seen_since;
    int fd;
    bool has_greeted;
};

static bool ask_here(void *context, Str question, Text *answer) {
    (void)context;
    text_truncate(answer, 0);
    survey_answer(question, false, answer);
    return true;
}

static bool ask_socket(void *context, Str question, Text *answer) {
    System *system = context;
    system->has_greeted = system->has_greeted || survey_socket_receive(system->fd, answer);
    bool ok = system->has_greeted && survey_socket_send(system->fd, question) &&
              survey_socket_receive(system->fd, answer);
    // A late answer must not be taken for the next one.
    if (!ok)
        shutdown(system->fd, SHUT_RDWR);
    return ok;
}

static System *open_system(Parts parts) {
    System *system = memory_alloc(1, sizeof *system);
    *system = (System){.parts = parts, .fd = -1, .next_fd = -1};
    system->parts.context = system;
    pool_init(&system->parts.names);
    pthread_mutex_init(&system->lock, NULL);
    pthread_cond_init(&system->left, NULL);
    return system;
}

// The host name changes with the network on a laptop, so it serves only where there is no id.
static uint64_t identify_machine(void) {
    Text id = {0};
    Error ignored;
    struct utsname names;
    if ((!files_read("/etc/machine-id", 4096, &id, &ignored) || !id.size) && uname(&names) >= 0)
        text_add(&id, str(names.nodename));
    uint64_t hash = hash_bytes(text_str(&id).data, id.size);
    text_close(&id);
    return hash;
}

System *system_open_local(SystemNotes *notes) {
    return open_system((Parts){notes, .machine = identify_machine(), .ask = ask_here});
}

System *system_open_remote(SystemNotes *notes, Str scope, Str machine) {
    return open_system((Parts){notes, hash_str(scope), hash_str(machine), .ask = ask_socket});
}

static void replace_fd(int *place, int fd) {
    if (*place >= 0)
        close(*place);
    *place = fd;
}

void system_close(System *system) {
    if (!system)
        return;
    replace_fd(&system->fd, -1);
    replace_fd(&system->next_fd, -1);
    parts_close(&system->parts);
    pthread_mutex_destroy(&system->lock);
    pthread_cond_destroy(&system->left);
    free(system);
}

void system_connect(System *system, int fd) {
    struct timeval silence = {.tv_sec = SILENCE_SECONDS};
    fcntl(fd, F_SETFL, 0);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &silence, sizeof silence);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &silence, sizeof silence);
    pthread_mutex_lock(&system->lock);
    replace_fd(&system->next_fd, fd);
    pthread_mutex_unlock(&system->lock);
}

bool system_is_gone(System *system) {
    pthread_mutex_lock(&system->lock);
    struct pollfd polled = {system->next_fd >= 0 ? system->next_fd : system->fd, POLLIN, 0};
    bool is_gone = polled.fd < 0 || (poll(&polled, 1, 0) > 0 && polled.revents & POLLHUP);
    pthread_mutex_unlock(&system->lock);
    return is_gone;
}

// Called with the lock.
static bool await_turn(System *system) {
    while (system->is_entered) {
        int64_t until = system->entered_at + PATIENCE_MICROS;
        if (units_now_micros() >= until)
            return false;
        struct timespec deadline = {(time_t)(until / MICROS), (long)(until % MICROS * 1000)};
        pthread_cond_timedwait(&system->left, &system->lock, &deadline);
    }
    return true;
}

bool system_enter(System *system, int64_t since) {
    pthread_mutex_lock(&system->lock);
    bool enters = await_turn(system), is_new = enters && system->next_fd >= 0;
    if (enters) {
        system->is_entered = true;
        system->entered_at = units_now_micros();
    }
    if (is_new) {
        replace_fd(&system->fd, system->next_fd);
        system->next_fd = -1;
        system->has_greeted = false;
    }
    pthread_mutex_unlock(&system->lock);
    // The last test is for a clock that was set back.
    if (enters &&
        (is_new || system->seen_since < since || system->seen_since > system->entered_at)) {
        parts_forget(&system->parts);
        system->seen_since = system->entered_at;
    }
    return enters;
}

void system_leave(System *system) {
    pthread_mutex_lock(&system->lock);
    system->is_entered = false;
    pthread_cond_signal(&system->left);
    pthread_mutex_unlock(&system->lock);
}

Parts *system_parts(System *system) {
    return &system->parts;
}

void system_prepare(System *system) {
    static const char usual[] = {PART_PROGRAMS, PART_LIBRARIES, PART_HEADERS, PART_MODULES};
    Indexes ids = {0};
    for (size_t i = 0; i < sizeof usual; i++)
        vec_push(&ids, parts_name(&system->parts, (Str){&usual[i], 1}));
    parts_look_at(&system->parts, &ids);
    vec_close(&ids);
}

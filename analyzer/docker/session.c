// The host's side of one attached container.
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/units.h"
#include "bzwhy/record/current_history.h"
#include "bzwhy/record/ingest.h"
#include "bzwhy/record/publishing.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/store/store.h"
#include "container.h"
#include "inbox.h"
#include "payload.h"
#include "protocol.h"
#include "publish_request.h"
#include "state.h"

// A relay that does not read what it asked for is not listened to either.
enum { UNSENT_LIMIT = 16 << 20, READY_MILLIS = 60 * 1000 };
enum { POLL_RELAY, POLL_RECORDER };

typedef struct {
    const DockerHost *host;
    Container container;
    const char *salt;
    const char *store, *prefix; // NULL without a cache
    bool is_shared;             // the user named the prefix
    EngineStream stream;
    Inbox inbox;
    int announcement; // to the history, while builds are on their way into it; or -1

    // The history takes one build at a time, on a thread, so that the cache keeps answering.
    Arrival *recording;
    uv_thread_t recorder;
    int recorded[2]; // a pipe
    Strings outcome; // of publishing that build, in its arena
} Session;

static void note(void *context, const char *text) {
    const Session *session = context;
    Error line;
    error_set(&line, "%s: %s", session->container.name, text);
    session->host->note(line.message);
}

// The container's entry point prints it too, where the user is more likely to look.
static void tell(Session *session, const char *line) {
    Text words = {0};
    note(session, line);
    words_add(&words, "tell");
    words_add(&words, line);
    tunnel_send_message(&session->inbox.tunnel, text_str(&words));
    text_close(&words);
}

static int connect_as(const Session *session, const char *former,
                      int (*reach)(const char *, const ServeContainer *, Error *)) {
    if (!session->store)
        return -1;
    const Container *container = &session->container;
    ServeContainer client = {session->prefix, container->id, container->image_identity, former};
    Error ignored;
    int fd = reach(session->store, &client, &ignored);
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_NONBLOCK);
    return fd;
}

static int connect_cache(void *context, const char *tools) {
    const Session *session = context;
    Arena arena = {0};
    const char *former =
        session->is_shared ? "" : container_former_prefix(&session->container, tools, &arena);
    int fd = connect_as(session, former, serve_connect_confined);
    arena_close(&arena);
    return fd;
}

static int connect_survey(void *context) {
    return connect_as(context, "", serve_connect_survey);
}

static int create_file(void *context) {
    (void)context;
    Arena arena = {0};
    Error ignored;
    char *path = state_path("incoming-XXXXXX", &arena, &ignored);
    int fd = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (fd >= 0)
        unlink(path);
    arena_close(&arena);
    return fd;
}

static void record(void *context) {
    Session *session = context;
    Arrival *arrival = session->recording;
    Build *build = &arrival->build;
    container_describe(&session->container, session->salt, build);
    build->own_cache = build_keep(build, session->prefix);
    ObservedBuild observed = {
        container_project(&session->container, build->workspace, &build->arena), .build = build,
        .gap = arrival->gap, .wall_millis = arrival->wall_millis};
    if (!arrival->gap && lseek(arrival->channel->fd, 0, SEEK_SET) == 0)
        observed.log = arena_printf(&build->arena, "/dev/fd/%d", arrival->channel->fd);
    Error error;
    int64_t started = units_now_millis();
    if (!ingest_build(&observed, &error))
        note(session, error.message);
    else if (publishing_name())
        session->outcome = docker_publish(session->container.id, started, &build->arena);
    files_write_all(session->recorded[1], "", 1);
}

static void start_recording(Session *session) {
    Inbox *inbox = &session->inbox;
    if (inbox->ended.count && session->announcement < 0)
        session->announcement = history_announce();
    if (!inbox->ended.count && session->announcement >= 0) {
        close(session->announcement);
        session->announcement = -1;
    }
    if (session->recording)
        return;
    session->recording = inbox_next(inbox);
    if (session->recording && uv_thread_create(&session->recorder, record, session) != 0)
        memory_exhausted();
}

static void finish_recording(Session *session) {
    char byte;
    uv_thread_join(&session->recorder);
    while (read(session->recorded[0], &byte, 1) < 0 && errno == EINTR)
        continue;
    vec_each (line, &session->outcome)
        tell(session, *line);
    session->outcome = (Strings){0};
    session->recording = NULL;
    inbox_remove(&session->inbox);
}

// Returns false once the relay has gone, with an empty message if that was in order.
static bool receive(Session *session, Text *bytes, Error *error) {
    text_truncate(bytes, 0);
    bool is_open = engine_stream_read(&session->stream, bytes);
    Inbox *inbox = &session->inbox;
    if (tunnel_receive(&inbox->tunnel, text_str(bytes), error))
        return is_open || error_set(error, "%s", text_str(&session->stream.errors).data);
    // Where the relay cannot be started, the engine says why in its place.
    Str said = backlog_peek(&inbox->tunnel.input);
    if (!inbox->is_ready && !inbox->has_failed && str_contains(said, "exec"))
        return error_set(error, "cannot start the relay: %.*s", (int)strcspn(said.data, "\r\n"),
                         said.data);
    return inbox->has_failed ? false : error_prefix(error, "the relay sent what it must not");
}

static bool turn(Session *session, PollSet *polled, Text *bytes, Error *error) {
    Tunnel *tunnel = &session->inbox.tunnel;
    size_t unsent = backlog_peek(&tunnel->output).size;
    int events = (unsent < UNSENT_LIMIT ? POLLIN : 0) | (unsent ? POLLOUT : 0);
    polled->count = 0;
    vec_push(polled, (struct pollfd){session->stream.fd, (short)events, 0});
    vec_push(polled, (struct pollfd){session->recorded[0], POLLIN, 0});
    tunnel_watch(tunnel, polled);
    if (poll(polled->items, (nfds_t)polled->count, session->inbox.is_ready ? -1 : READY_MILLIS) ==
        0)
        return error_set(error, "the relay does not answer");

    if (polled->items[POLL_RECORDER].revents)
        finish_recording(session);
    if (polled->items[POLL_RELAY].revents & ~POLLOUT && !receive(session, bytes, error))
        return false;
    tunnel_serve(tunnel, polled);
    start_recording(session);
    Str output = backlog_peek(&tunnel->output);
    if (output.size)
        backlog_take(&tunnel->output, engine_stream_write(&session->stream, output));
    return true;
}

static bool serve(Session *session, const char *summary, Error *error) {
    PollSet polled = {0};
    Text bytes = {0};
    for (bool was_ready = false; turn(session, &polled, &bytes, error);) {
        if (session->inbox.is_ready && !was_ready)
            session->host->ready(summary);
        was_ready = session->inbox.is_ready;
    }
    vec_close(&polled);
    text_close(&bytes);

    inbox_cut_off(&session->inbox);
    for (start_recording(session); session->recording; start_recording(session))
        finish_recording(session);
    if (!session->inbox.is_ready && !error->message[0])
        error_set(error, "the container stopped");
    return !error->message[0];
}

static bool start(Session *session, Engine *engine, const DockerOptions *options, Error *error) {
    Arena *arena = &engine->arena;
    session->salt = state_label(arena, error);
    if (!session->salt)
        return false;
    if (!options->no_cache) {
        session->prefix =
            options->prefix ? options->prefix : container_prefix(&session->container, arena);
        session->store = store_default_directory(arena, error);
        if (!session->store || !serve_ensure(session->host->program, session->store, error))
            return false;
    }
    const char *command[5] = {payload_provide(engine, &session->container, error), "serve"};
    size_t count = 2;
    if (options->no_cache)
        command[count++] = "--no-cache";
    if (options->may_invalidate)
        command[count++] = "--yes";
    const char *exec_id;
    if (!command[0] ||
        !engine_exec(engine, session->container.id, command, &session->stream, &exec_id, error))
        return false;
    // Last, or the cache would be started with the token in its environment.
    Error unpublished;
    if (!publishing_name() && !publish_request_adopt(engine, &session->container, &unpublished))
        tell(session, unpublished.message);
    return true;
}

bool docker_session(Engine *engine, const char *container, const DockerOptions *options,
                    const DockerHost *host, Error *error) {
    Session session = {.host = host, .is_shared = options->prefix != NULL, .announcement = -1};
    if (!os_pipe(session.recorded))
        return error_errno(error, "cannot create a pipe");
    inbox_init(&session.inbox,
               (InboxHandlers){&session, connect_cache, connect_survey, create_file, note});
    bool ok = container_open(&session.container, engine, container, error);
    if (ok) {
        Arena *arena = &engine->arena;
        const char *name = session.container.name;
        ok = start(&session, engine, options, error) &&
             serve(&session,
                   session.prefix
                       ? arena_printf(arena,
                                      "Attached to %s: builds are recorded, and cached under %s.",
                                      name, session.prefix)
                       : arena_printf(arena, "Attached to %s: builds are recorded.", name),
                   error);
        if (!ok)
            error_prefix(error, "container %s", name);
    }
    engine_stream_close(&session.stream);
    inbox_close(&session.inbox);
    container_close(&session.container);
    close(session.recorded[0]);
    close(session.recorded[1]);
    return ok;
}

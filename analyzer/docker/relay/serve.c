#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "relay.h"

// How often running builds are looked at. Their logs are noticed at once.
enum { UPDATE_MILLIS = 50, PROBE_MILLIS = 20 * 1000 };
enum { NEWS_LIMIT = 16 << 10 }; // fits a socket's buffer
enum { POLL_HOST_IN, POLL_HOST_OUT, POLL_GATE, POLL_LOGS, POLL_PROBE, POLL_CONTROL };

typedef struct {
    Settings settings;
    Tunnel tunnel;
    Port port;
    Control control;
    Builds builds;
    int gate;
    int probe; // while the cache has yet to answer, or -1
    int64_t probe_deadline, updated_millis;
    const char *standing[2]; // without and with a placeholder for the cache
    Strings told;
    Text news; // the latest lines from the host
    bool host_is_gone, host_missed_build;
    Arena arena;
} Relay;

static void tell_host(Relay *relay, const char *verb, const char *text) {
    Text words = {0};
    words_add(&words, verb);
    words_add(&words, text);
    tunnel_send_message(&relay->tunnel, text_str(&words));
    text_close(&words);
}

static bool on_message(void *context, Str words, Error *error) {
    (void)error;
    Relay *relay = context;
    if (strcmp(words_take(&words), "tell") != 0)
        return true;
    if (relay->news.size > NEWS_LIMIT)
        text_truncate(&relay->news, 0);
    text_printf(&relay->news, "bzwhy: %s\n", words_take(&words));
    return true;
}

static void on_drained(void *context, Channel *channel) {
    Relay *relay = context;
    if (channel->tag)
        relay->builds.logs_in_transit--;
}

static const char *standing_contents(Relay *relay) {
    Arena scratch = {0};
    bool needs_placeholder = output_base_needing_relay(&scratch);
    arena_close(&scratch);
    return relay->standing[needs_placeholder];
}

static void tell_once(Relay *relay, const Client *client, const char *note) {
    if (strings_have(&relay->told, str(note)))
        return;
    vec_push(&relay->told, arena_strdup(&relay->arena, note));
    client_tell(client, note);
    tell_host(relay, "note", note);
}

// Appends what the gate should hold for one reader. Returns false if the standing contents will do.
static bool admit(Relay *relay, pid_t reader, Text *lines) {
    Plan plan;
    if (!plan_make(&plan, reader, &relay->settings, relay->port.url)) {
        // The placeholder could conflict with the user's flags, and only builds need it.
        bool is_bazel = plan.client.version;
        text_add(lines, str(plan.analysis_lines));
        plan_close(&plan);
        return is_bazel;
    }
    if (plan.cache_note)
        tell_once(relay, &plan.client, plan.cache_note);
    if (*plan.cache_lines && !relay->settings.no_cache)
        survey_offer(&relay->tunnel, &plan.client.identity);
    if (plan.caching == CACHING_NEEDS_RELAY)
        gate_set_standing(relay->standing[true]);
    // Readers that came in the same instant share the gate, but only for one does this path exist.
    const char *rc = builds_add(&relay->builds, &plan);
    if (rc)
        text_printf(lines, "try-import /proc/self/task/%d/root%s\n", (int)reader, rc);
    return rc != NULL;
}

static void serve_gate(Relay *relay) {
    Pids readers = {0};
    for (int file; (file = gate_take(&readers)) >= 0; readers.count = 0) {
        builds_update(&relay->builds);
        Text lines = {0};
        bool is_tailored = false;
        vec_each (reader, &readers)
            is_tailored |= !relay->host_is_gone && admit(relay, *reader, &lines);
        gate_release(file, is_tailored ? text_str(&lines).data : NULL);
        text_close(&lines);
    }
    vec_close(&readers);
}

// Builds that are running still write to their log folders and call the port, so the relay stays
// until they end.
static void lose_host(Relay *relay) {
    relay->host_is_gone = true;
    relay->host_missed_build = relay->builds.running.count || relay->builds.logs_in_transit;
    port_stop(&relay->port);
}

static void serve_host(Relay *relay, const PollSet *polled) {
    static char bytes[256 << 10];
    Error error;
    if (polled->items[POLL_HOST_IN].revents) {
        ssize_t got = read(STDIN_FILENO, bytes, sizeof bytes);
        if (got > 0 ? !tunnel_receive(&relay->tunnel, (Str){bytes, (size_t)got}, &error)
                    : got == 0 || errno != EAGAIN)
            lose_host(relay);
    }
    tunnel_serve(&relay->tunnel, polled);
    Str output = backlog_peek(&relay->tunnel.output);
    ssize_t sent = output.size ? write(STDOUT_FILENO, output.data, output.size) : 0;
    if (sent > 0)
        backlog_take(&relay->tunnel.output, (size_t)sent);
    else if (sent < 0 && errno != EAGAIN)
        lose_host(relay);
}

static bool finish_probe(Relay *relay, bool answered, Error *error) {
    char answer[sizeof "HTTP/1.1 200"] = "";
    if (!answered || read(relay->probe, answer, sizeof answer - 1) <= 0 ||
        strcmp(answer, "HTTP/1.1 200") != 0)
        return error_set(error, "the host's cache does not answer inside the container; see "
                                "`bzwhy cache status`");
    close(relay->probe);
    relay->probe = -1;
    tell_host(relay, "ready", RELAY_REVISION);
    return true;
}

static bool is_flushed(const Relay *relay) {
    return relay->host_is_gone ||
           (!relay->builds.logs_in_transit && !backlog_peek(&relay->tunnel.output).size);
}

// Returns whether the relay should exit.
static bool answer_petitions(Relay *relay) {
    Control *control = &relay->control;
    bool is_building = relay->builds.running.count > 0;
    if (relay->probe < 0)
        control_answer(control, CONTROL_READY, "");
    const char *failure = relay->builds.sole_failure;
    if (is_flushed(relay))
        control_answer(control, CONTROL_FLUSH, failure ? failure : "");
    control_answer(control, CONTROL_NEWS, text_str(&relay->news).data);
    if (is_building)
        control_answer(control, CONTROL_QUIT,
                       "Bazel is building in the container; try again when it has finished");
    return !is_building && is_flushed(relay) &&
           (relay->host_is_gone || control_has(control, CONTROL_QUIT));
}

static bool any_events(const PollSet *polled, size_t first, size_t end) {
    while (first < end && !polled->items[first].revents)
        first++;
    return first < end;
}

static bool turn(Relay *relay, PollSet *polled, Error *error) {
    bool is_connected = !relay->host_is_gone;
    bool has_output = is_connected && backlog_peek(&relay->tunnel.output).size;
    polled->count = 0;
    vec_push(polled, (struct pollfd){is_connected ? STDIN_FILENO : -1, POLLIN, 0});
    vec_push(polled, (struct pollfd){has_output ? STDOUT_FILENO : -1, POLLOUT, 0});
    vec_push(polled, (struct pollfd){relay->gate, POLLIN, 0});
    vec_push(polled, (struct pollfd){relay->builds.notifications, POLLIN, 0});
    vec_push(polled, (struct pollfd){relay->probe, POLLIN, 0});
    control_watch(&relay->control, polled);
    size_t control_end = polled->count;
    if (is_connected) {
        port_watch(&relay->port, &relay->tunnel, polled);
        tunnel_watch(&relay->tunnel, polled);
    } else {
        tunnel_close(&relay->tunnel);
    }
    bool is_timed = relay->builds.running.count || relay->probe >= 0;
    if (poll(polled->items, polled->count, is_timed ? UPDATE_MILLIS : -1) < 0)
        return errno == EINTR || error_errno(error, "cannot poll");

    int64_t now = units_steady_millis();
    bool is_petitioned = any_events(polled, POLL_CONTROL, control_end);
    if (is_petitioned)
        control_serve(&relay->control);
    if (is_petitioned || polled->items[POLL_LOGS].revents ||
        now - relay->updated_millis >= UPDATE_MILLIS) {
        builds_update(&relay->builds);
        relay->updated_millis = now;
    }
    if (polled->items[POLL_GATE].revents)
        serve_gate(relay);
    if (is_connected) {
        port_serve(&relay->port, &relay->tunnel, polled);
        serve_host(relay, polled);
    }
    bool answered = polled->items[POLL_PROBE].revents;
    if (relay->probe >= 0 && (answered || now > relay->probe_deadline))
        return finish_probe(relay, answered, error);
    return true;
}

static void tell_surroundings(Relay *relay, bool in_homes) {
    if (in_homes)
        tell_host(relay, "note",
                  SYSTEM_RC " is not the container's own to change, so the .bazelrc files in "
                            "/root and /home are used instead");
    const Settings *settings = &relay->settings;
    const char *warm =
        settings->no_cache || settings->may_invalidate ? NULL : output_base_at_risk(&relay->arena);
    if (warm)
        tell_host(
            relay, "note",
            arena_printf(&relay->arena,
                         "builds in %s are only recorded: from Bazel 9 on, turning a cache on "
                         "runs every action again. To do that once, attach with --yes",
                         warm));
}

static bool set_up(Relay *relay, Error *error) {
    if (mkdir(RELAY_HOME, 0755) != 0 && errno != EEXIST)
        return error_errno(error, "cannot create " RELAY_HOME);
    unlink(FAILURE_PATH);
    if (!control_take_over(error) || !port_open(&relay->port, error) ||
        !builds_open(&relay->builds, &relay->tunnel, error))
        return false;
    const char *comment = arena_printf(&relay->arena,
                                       "# While bzwhy is attached, each Bazel command finds flags "
                                       "of its own here.\n# The cache: %s\n",
                                       relay->settings.no_cache ? "none" : relay->port.url);
    relay->standing[false] = comment;
    relay->standing[true] = arena_printf(&relay->arena, "%s" PLACEHOLDER_CACHE_LINE, comment);
    relay->gate = gate_open(standing_contents(relay), error);
    bool in_homes = false;
    if (relay->gate < 0 || !hook_add(&in_homes, error) || !control_open(&relay->control, error))
        return false;
    tell_surroundings(relay, in_homes);
    if (relay->settings.no_cache) {
        tell_host(relay, "ready", RELAY_REVISION);
        return true;
    }
    relay->probe = port_probe(&relay->port);
    relay->probe_deadline = units_steady_millis() + PROBE_MILLIS;
    return relay->probe >= 0 || error_errno(error, "cannot reach the container's loopback");
}

static void report_failure(Relay *relay, const Error *error) {
    int file = open(FAILURE_PATH, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (file >= 0) {
        files_write_all(file, error->message, strlen(error->message));
        close(file);
    }
    tell_host(relay, "failed", error->message);
    fcntl(STDOUT_FILENO, F_SETFL, 0);
    Str output = backlog_peek(&relay->tunnel.output);
    files_write_all(STDOUT_FILENO, output.data, output.size);
}

int serve_main(Settings settings) {
    // The gate's thread reads its strings until the process ends.
    static Relay relay;
    relay = (Relay){.settings = settings,
                    .tunnel.handlers = {&relay, on_message, NULL, on_drained},
                    .probe = -1};
    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
    fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK);
    Error error;
    PollSet polled = {0};
    bool ok = set_up(&relay, &error);
    while (ok && !answer_petitions(&relay))
        ok = turn(&relay, &polled, &error);
    vec_close(&polled);
    if (relay.host_missed_build)
        output_base_doubt_all();
    if (!ok)
        report_failure(&relay, &error);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Follows each build from the gate to its end, and tells the host.
#include <inttypes.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "relay.h"

// How long a server may go on writing after its client was killed.
enum { ORPHAN_MILLIS = 30 * 1000 };

typedef struct WatchedBuild {
    Plan plan;
    uint32_t id; // while the host awaits its log, or 0
    const char *rc;
    LogFile log;
    struct timespec began;
    int64_t ended_millis; // of the client, or 0
    bool is_marked;
} WatchedBuild;

static Text start_message(const char *verb, uint32_t id) {
    Text words = {0};
    words_add(&words, verb);
    text_printf(&words, "%" PRIu32 "%c", id, '\0');
    return words;
}

static void send_message(Builds *builds, Text *words) {
    tunnel_send_message(builds->tunnel, text_str(words));
    text_close(words);
}

static void announce(Builds *builds, WatchedBuild *build) {
    build->id = ++builds->last_id;
    Text words = start_message("began", build->id);
    size_t size = words.size;
    plan_describe(&build->plan, &words);
    if (words.size > TUNNEL_MESSAGE_LIMIT)
        text_truncate(&words, size);
    send_message(builds, &words);
}

// `gap` is NULL for a build that ran nothing.
static void conclude(Builds *builds, WatchedBuild *build, const char *gap) {
    Text words = start_message(gap ? "gap" : "dropped", build->id);
    if (gap)
        words_add(&words, gap);
    send_message(builds, &words);
    build->id = 0;
}

bool builds_open(Builds *builds, Tunnel *tunnel, Error *error) {
    *builds = (Builds){tunnel, .notifications = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    if (builds->notifications < 0)
        return error_errno(error, "cannot watch files; raise fs.inotify.max_user_instances");
    return files_remove_tree(LOGS_PATH, error) &&
           (mkdir(LOGS_PATH, 01733) == 0 || error_errno(error, "cannot create " LOGS_PATH));
}

// Settles what `build` and those already running have to do with each other.
static void meet_others(Builds *builds, WatchedBuild *build) {
    Plan *plan = &build->plan;
    vec_each (each, &builds->running) {
        WatchedBuild *other = *each;
        if (plan->workspace && other->plan.workspace &&
            strcmp(plan->workspace, other->plan.workspace) == 0)
            plan->base.has_unseen_build = false;
        if (!plan->own_log || !other->plan.own_log ||
            strcmp(plan->own_log, other->plan.own_log) != 0)
            continue;
        other->log.watch = -1;
        if (other->id || other->plan.gap)
            plan->gap = other->plan.gap = "another build wrote to the same log file";
        if (other->id)
            conclude(builds, other, other->plan.gap);
    }
    if (builds->running.count + builds->logs_in_transit >= RELAY_BUILD_LIMIT - 1)
        plan->gap = "too many builds ran at once";
}

static void report_unseen_build(Builds *builds, WatchedBuild *build) {
    build->id = ++builds->last_id;
    Text words = start_message("began", build->id);
    words_add(&words, "workspace");
    words_add(&words, build->plan.workspace);
    words_add(&words, "output_base");
    words_add(&words, build->plan.base.path);
    send_message(builds, &words);
    conclude(builds, build, "Bazel ran while bzwhy was not attached");
}

// Returns whether that leaves a gap, of which the user then knows.
static bool avoid_obstacle(Builds *builds, Plan *plan) {
    identity_assume(&plan->client.identity);
    Obstacle *obstacle = obstacles_foresee(&builds->obstacles, plan);
    identity_assume(NULL);
    if (!obstacle)
        return false;
    if (obstacle->stops_cache)
        plan_pause_cache(plan);
    if (!obstacle->is_told)
        client_tell(&plan->client, arena_printf(&plan->client.arena, "builds get no %s for now: %s",
                                                obstacle->stops_cache ? "cache or log" : "log",
                                                obstacle->failure.reason));
    obstacle->is_told = true;
    if (plan->gap || plan->own_log)
        return false;
    plan->gap = obstacle->failure.reason;
    return true;
}

const char *builds_add(Builds *builds, const Plan *taken) {
    WatchedBuild *build = memory_alloc(1, sizeof *build);
    *build = (WatchedBuild){.plan = *taken, .log = NO_LOG_FILE};
    Plan *plan = &build->plan;
    clock_gettime(CLOCK_REALTIME_COARSE, &build->began);
    meet_others(builds, build);
    vec_push(&builds->running, build);
    builds->seen++;
    builds->sole_failure = NULL;
    bool is_explained = plan->is_known && avoid_obstacle(builds, plan);
    if (!plan->gap)
        plan->gap = log_file_open(&build->log, plan, builds->notifications);
    if (plan->is_known)
        build->rc = plan_write_rc(plan, plan->gap ? NULL : build->log.offered);
    if (!build->rc && !plan->gap)
        plan->gap = "its rc file could not be written";
    if (plan->base.has_unseen_build)
        report_unseen_build(builds, build);
    announce(builds, build);
    if (plan->gap)
        conclude(builds, build, plan->gap);
    if (plan->gap && !is_explained)
        client_tell(&plan->client,
                    arena_printf(&plan->client.arena, "this build is not recorded: %s", plan->gap));
    return build->rc;
}

// Notes the output base as soon as there is one, so that a killed build leaves a true mark.
static void mark_output_base(Builds *builds, WatchedBuild *build) {
    Plan *plan = &build->plan;
    if (!plan->is_known)
        return;
    identity_assume(&plan->client.identity);
    Arena scratch = {0};
    const char *path = plan->base.path;
    if (!path)
        path = output_base_find(&plan->invocation, &plan->surroundings, &scratch).path;
    if (path)
        output_base_mark(path, plan->caching);
    identity_assume(NULL);
    if (path && !build->is_marked) {
        build->is_marked = true;
        plan->base.path = arena_strdup(&plan->client.arena, path);
        output_base_remember(path, &plan->client.identity);
        Text words = start_message("learned", build->id);
        words_add(&words, "output_base");
        words_add(&words, path);
        if (build->id)
            tunnel_send_message(builds->tunnel, text_str(&words));
        text_close(&words);
    }
    arena_close(&scratch);
}

static void send_log(Builds *builds, WatchedBuild *build) {
    // After a cache eviction, Bazel may build again within one command.
    if (!build->id)
        announce(builds, build);
    mark_output_base(builds, build);
    off_t size;
    const char *gap;
    int file = log_file_take(&build->log, &build->plan.client, &size, &gap);
    if (file < 0) {
        conclude(builds, build, gap);
        return;
    }
    Text words = start_message("log", build->id);
    text_printf(&words, "%jd%c", (intmax_t)size, '\0');
    tunnel_open(builds->tunnel, file, text_str(&words))->tag = build->id;
    text_close(&words);
    builds->logs_in_transit++;
    build->id = 0;
}

static void read_notifications(Builds *builds) {
    _Alignas(struct inotify_event) char events[16 << 10];
    for (ssize_t size; (size = read(builds->notifications, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            vec_each (build, &builds->running)
                if (event->len && event->wd == (*build)->log.watch &&
                    strcmp(event->name, basename((*build)->log.path)) == 0)
                    send_log(builds, *build);
        }
    }
}

// Returns false if the build's server may still be writing its log.
static bool finish(Builds *builds, WatchedBuild *build) {
    bool is_open = build->id && log_file_was_begun(&build->log, &build->plan.client, build->began);
    if (is_open && units_steady_millis() - build->ended_millis < ORPHAN_MILLIS)
        return false;
    mark_output_base(builds, build);
    if (build->id)
        conclude(builds, build, is_open ? "Bazel never finished its log" : NULL);
    const char *failure = NULL;
    identity_assume(&build->plan.client.identity);
    if (build->rc)
        failure = obstacles_learn(&builds->obstacles, &build->plan, build->rc, build->log.offered,
                                  build->began.tv_sec);
    identity_assume(NULL);
    log_file_close(&build->log, &build->plan.client);
    builds->sole_failure = builds->seen == 1 ? failure : NULL;
    if (build->rc)
        unlink(build->rc);
    plan_close(&build->plan);
    free(build);
    return true;
}

static void tend_log(Builds *builds, WatchedBuild *build) {
    const char *gap = log_file_tend(&build->log, &build->plan.client);
    if (gap && build->id)
        conclude(builds, build, gap);
}

// The client of `bazel run` becomes the program, but in batch mode any client becomes the JVM.
static bool is_running(const Plan *plan) {
    const Options *startup = &plan->invocation.startup;
    bool batch = option_is_on(options_find(startup, "batch"), false);
    return client_is_running(&plan->client, !batch);
}

void builds_update(Builds *builds) {
    // Clients first: one that has ended had its log closed before.
    vec_each (build, &builds->running) {
        if (!(*build)->ended_millis && !is_running(&(*build)->plan))
            (*build)->ended_millis = units_steady_millis();
        if (!(*build)->is_marked)
            mark_output_base(builds, *build);
        tend_log(builds, *build);
    }
    read_notifications(builds);
    size_t kept = 0;
    vec_each (build, &builds->running)
        if (!(*build)->ended_millis || !finish(builds, *build))
            builds->running.items[kept++] = *build;
    builds->running.count = kept;
}

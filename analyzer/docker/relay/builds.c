// Each build writes its log to a path of its own, so builds that overlap cannot be confused. Bazel
// closes the log once, when it is complete.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/log_options.h"
#include "bzwhy/bazel/private_log.h"
#include "relay.h"

// A full disk under the log fails the build on old versions.
enum { SPARE_DISK = 256 << 20 };
// How long a server may go on writing after its client was killed.
enum { ORPHAN_MILLIS = 30 * 1000 };

static const char DISK_IS_FULL[] = "the container's disk is nearly full";

typedef struct Build {
    Plan plan;
    uint32_t id; // while the host awaits its log, or 0
    const char *rc, *log;
    const char *directory; // of the log, if it is ours
    const char *offered;   // the path that Bazel is then given
    PrivateLog private;    // where Bazel would upload it
    int watch;
    struct timespec began;
    int64_t ended_millis; // of the client, or 0
    bool is_marked;
} Build;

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

static void announce(Builds *builds, Build *build) {
    build->id = ++builds->last_id;
    Text words = start_message("began", build->id);
    size_t size = words.size;
    plan_describe(&build->plan, &words);
    if (words.size > TUNNEL_MESSAGE_LIMIT)
        text_truncate(&words, size);
    send_message(builds, &words);
}

// `gap` is NULL for a build that ran nothing.
static void conclude(Builds *builds, Build *build, const char *gap) {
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

static bool has_spare_disk(uint64_t bytes) {
    struct statvfs disk;
    return statvfs(LOGS_PATH, &disk) != 0 || (uint64_t)disk.f_bavail * disk.f_frsize >= bytes;
}

// Returns why there can be none, or NULL.
static const char *create_log(Build *build) {
    Plan *plan = &build->plan;
    Arena *arena = &plan->client.arena;
    build->directory = mkdtemp(arena_strdup(arena, LOGS_PATH "/XXXXXX"));
    if (!build->directory)
        return arena_printf(arena, "cannot create a folder for its log: %s", strerror(errno));
    build->offered = build->log = arena_printf(arena, "%s/log", build->directory);
    if (!log_would_be_uploaded(&plan->invocation, plan->client.version))
        return NULL;
    Error ignored;
    build->offered = arena_printf(arena, "%s/out", build->directory);
    private_log_open(&build->private, build->offered, build->log, &ignored);
    return build->private.lease < 0 ? LOG_WOULD_BE_UPLOADED : NULL;
}

// Runs as the client's user, who alone may read the log. Returns why there can be none, or NULL.
static const char *watch_log(Builds *builds, Build *build) {
    Arena *arena = &build->plan.client.arena;
    if (!has_spare_disk(SPARE_DISK))
        return DISK_IS_FULL;
    build->log = build->plan.own_log;
    const char *gap = build->log ? NULL : create_log(build);
    if (gap)
        return gap;
    const char *parent = arena_copy(arena, build->log, (size_t)(basename(build->log) - build->log));
    build->watch = inotify_add_watch(builds->notifications, parent, IN_CLOSE_WRITE);
    return build->watch < 0 ? arena_printf(arena, "cannot watch %s: %s", parent, strerror(errno))
                            : NULL;
}

// Settles what `build` and those already running have to do with each other.
static void meet_others(Builds *builds, Build *build) {
    Plan *plan = &build->plan;
    vec_each (each, &builds->running) {
        Build *other = *each;
        if (plan->workspace && other->plan.workspace &&
            strcmp(plan->workspace, other->plan.workspace) == 0)
            plan->base.has_unseen_build = false;
        if (!plan->own_log || !other->plan.own_log ||
            strcmp(plan->own_log, other->plan.own_log) != 0)
            continue;
        other->watch = -1;
        if (other->id || other->plan.gap)
            plan->gap = other->plan.gap = "another build wrote to the same log file";
        if (other->id)
            conclude(builds, other, other->plan.gap);
    }
    if (builds->running.count + builds->logs_in_transit >= RELAY_BUILD_LIMIT - 1)
        plan->gap = "too many builds ran at once";
}

static void report_unseen_build(Builds *builds, Build *build) {
    build->id = ++builds->last_id;
    Text words = start_message("began", build->id);
    words_add(&words, fact_name(FACT_WORKSPACE));
    words_add(&words, build->plan.workspace);
    words_add(&words, fact_name(FACT_OUTPUT_BASE));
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
    Build *build = memory_alloc(1, sizeof *build);
    *build = (Build){.plan = *taken, .private.lease = -1, .watch = -1};
    Plan *plan = &build->plan;
    clock_gettime(CLOCK_REALTIME_COARSE, &build->began);
    meet_others(builds, build);
    vec_push(&builds->running, build);
    builds->seen++;
    builds->sole_failure = NULL;
    bool is_explained = plan->is_known && avoid_obstacle(builds, plan);
    if (!plan->gap) {
        identity_assume(&plan->client.identity);
        plan->gap = watch_log(builds, build);
        identity_assume(NULL);
    }
    if (plan->is_known)
        build->rc = plan_write_rc(plan, plan->gap ? NULL : build->offered);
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
static void mark_output_base(Builds *builds, Build *build) {
    Plan *plan = &build->plan;
    if (!plan->is_known)
        return;
    identity_assume(&plan->client.identity);
    Arena scratch = {0};
    const char *path = plan->base.path;
    if (!path)
        path = output_base_find(&plan->client, &plan->invocation, plan->workspace, &scratch).path;
    if (path)
        output_base_mark(path, plan->caching);
    identity_assume(NULL);
    if (path && !build->is_marked) {
        build->is_marked = true;
        plan->base.path = arena_strdup(&plan->client.arena, path);
        output_base_remember(path, &plan->client.identity);
        Text words = start_message("learned", build->id);
        words_add(&words, fact_name(FACT_OUTPUT_BASE));
        words_add(&words, path);
        if (build->id)
            tunnel_send_message(builds->tunnel, text_str(&words));
        text_close(&words);
    }
    arena_close(&scratch);
}

// The user's next build will overwrite their log. None can start during the copy, since it would
// wait at the gate. Takes over `file`.
static int copy_log(int file, off_t size) {
    char path[] = LOGS_PATH "/XXXXXX";
    int copy = mkostemp(path, O_CLOEXEC);
    off_t done = 0;
    if (copy >= 0 && unlink(path) == 0)
        while (done < size && sendfile(copy, file, &done, 1 << 30) > 0)
            continue;
    close(file);
    if (copy >= 0 && done == size && lseek(copy, 0, SEEK_SET) == 0)
        return copy;
    if (copy >= 0)
        close(copy);
    return -1;
}

static void send_log(Builds *builds, Build *build) {
    // After a cache eviction, Bazel may build again within one command.
    if (!build->id)
        announce(builds, build);
    mark_output_base(builds, build);
    identity_assume(&build->plan.client.identity);
    int file = open(build->log, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (build->directory)
        unlink(build->log);
    identity_assume(NULL);

    struct stat status = {0};
    bool is_file = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    bool fits = (uint64_t)status.st_size <= RELAY_LOG_LIMIT;
    if (is_file && fits && !build->directory)
        file = copy_log(file, status.st_size);
    if (!is_file || !fits || file < 0) {
        conclude(builds, build, fits ? "its log could not be read" : "its log is too large");
        if (file >= 0)
            close(file);
        return;
    }
    Text words = start_message("log", build->id);
    text_printf(&words, "%jd%c", (intmax_t)status.st_size, '\0');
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
                if (event->len && event->wd == (*build)->watch &&
                    strcmp(event->name, basename((*build)->log)) == 0)
                    send_log(builds, *build);
        }
    }
}

static bool log_was_begun(const Build *build) {
    struct stat status;
    identity_assume(&build->plan.client.identity);
    bool exists = stat(build->log, &status) == 0;
    identity_assume(NULL);
    return exists && (status.st_mtim.tv_sec != build->began.tv_sec
                          ? status.st_mtim.tv_sec > build->began.tv_sec
                          : status.st_mtim.tv_nsec > build->began.tv_nsec);
}

// Returns false if the build's server may still be writing its log.
static bool finish(Builds *builds, Build *build) {
    bool is_open = build->id && log_was_begun(build);
    if (is_open && clock_millis() - build->ended_millis < ORPHAN_MILLIS)
        return false;
    mark_output_base(builds, build);
    if (build->id)
        conclude(builds, build, is_open ? "Bazel never finished its log" : NULL);
    Error ignored;
    const char *failure = NULL;
    identity_assume(&build->plan.client.identity);
    if (build->rc)
        failure = obstacles_learn(&builds->obstacles, &build->plan, build->rc, build->offered,
                                  build->began.tv_sec);
    if (build->private.offered)
        private_log_close(&build->private);
    if (build->directory)
        files_remove_tree(build->directory, &ignored);
    identity_assume(NULL);
    builds->sole_failure = builds->seen == 1 ? failure : NULL;
    if (build->rc)
        unlink(build->rc);
    plan_close(&build->plan);
    free(build);
    return true;
}

// A log that is about to fill the disk is given up, and emptied for as long as Bazel writes it.
static void tend_log(Builds *builds, Build *build) {
    identity_assume(&build->plan.client.identity);
    private_log_serve(&build->private);
    bool is_emptied = !has_spare_disk(SPARE_DISK / 2) && truncate(build->log, 0) == 0;
    identity_assume(NULL);
    if (is_emptied)
        build->watch = -1;
    if (is_emptied && build->id)
        conclude(builds, build, DISK_IS_FULL);
}

// The client of `bazel run` becomes the program, but in batch mode any client becomes the JVM.
static bool is_running(const Plan *plan) {
    const Options *startup = &plan->invocation.startup;
    bool batch = option_is_on(options_find(startup->items, startup->count, "batch"), false);
    return client_is_running(&plan->client, !batch);
}

void builds_update(Builds *builds) {
    // Clients first: one that has ended had its log closed before.
    vec_each (build, &builds->running) {
        if (!(*build)->ended_millis && !is_running(&(*build)->plan))
            (*build)->ended_millis = clock_millis();
        if (!(*build)->is_marked)
            mark_output_base(builds, *build);
        if ((*build)->directory)
            tend_log(builds, *build);
    }
    read_notifications(builds);
    size_t kept = 0;
    vec_each (build, &builds->running)
        if (!(*build)->ended_millis || !finish(builds, *build))
            builds->running.items[kept++] = *build;
    builds->running.count = kept;
}

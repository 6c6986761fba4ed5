// Finds the builds in the log, and what is known of each without looking at its outputs.
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/rules/detected_toolchain.h"
#include "bzwhy/rules/file_roles.h"
#include "internal.h"

// Outputs are still moved into place, and file times come from a coarser clock than the log's.
enum { END_SLACK = 50 };

static bool is_alive(Str text) {
    long pid = strtol(text.data, NULL, 10);
    return pid > 0 && pid <= INT32_MAX && (kill((pid_t)pid, 0) == 0 || errno == EPERM);
}

// The last client left its process id in the lock file. In `bazel run` it lives on as the program.
static bool has_client(Reconstruction *all) {
    Str lock = output_base_read(all->path, "lock", &all->arena);
    return str_skip(&lock, "pid=") && is_alive(lock);
}

static void find_state(Reconstruction *all) {
    const LoggedCommand *last = vec_last(&all->builds)->command;
    if (!all->is_original || !has_client(all))
        return;
    int64_t locked = files_modified(arena_printf(&all->arena, "%s/lock", all->path));
    all->behind = locked > vec_last(&all->log.commands)->last_heard + END_SLACK;
    all->running = !last->ended && !last->server_is_gone &&
                   (last->build.server.restart == RESTART_BATCH ||
                    is_alive(output_base_read(all->path, "server/server.pid.txt", &all->arena)));
}

// A copy from another machine may name a workspace that has a namesake here.
static void find_places(Reconstruction *all) {
    Arena *arena = &all->arena;
    const Build *last = &vec_last(&all->log.commands)->build;
    const char *original = last->output_base ? last->output_base : all->path;
    all->is_original = strings_equal(real_path(original, arena), real_path(all->path, arena));
    const char *workspace = output_base_workspace(all->path, arena);
    workspace = workspace ? workspace : last->workspace;
    if (workspace && server_log_last_written(original) && access(workspace, X_OK) == 0)
        all->workspace = workspace;
    all->execroot = output_base_execroot(all->path, arena);

    Strings names = {0};
    Error ignored;
    files_list(arena_printf(arena, "%s/external", all->path), arena, &names, &ignored);
    all->detects_compiler = !names.count;
    vec_each (name, &names)
        all->detects_compiler |= repository_is_detected_compiler(str(*name));
    vec_close(&names);
}

// The toolchain that Bazel finds by itself follows CC, and looks for that on the PATH.
static void name_compiler(Reconstruction *all, Build *build, Map *known, Strings *paths) {
    const char *name = detected_toolchain_variable(build, "CC");
    const char *folders = detected_toolchain_variable(build, "PATH");
    name = name && *name ? name : "gcc";
    Str rest = str(folders && all->workspace ? folders : "");
    uint32_t *slot = map_slot(known, hash_pair(hash_str(str(name)), hash_str(rest)));
    vec_reserve(paths, 1);
    if (!*slot) {
        const char *found = strchr(name, '/') ? name : files_search_path(&rest, name, &all->arena);
        vec_push(paths, found ? found : name);
        *slot = (uint32_t)paths->count;
    }
    build->compiler.path = build_keep(build, paths->items[*slot - 1]);
}

// The lines that begin a server's log may have been rotated away.
static void fill_in_server(Reconstruction *all) {
    const char *version = output_base_version(all->path, &all->arena);
    const char *base = all->path, *workspace = all->workspace;
    for (size_t i = all->log.commands.count; i-- > 0;) {
        Build *build = &all->log.commands.items[i].build;
        version = build->bazel_version = build->bazel_version ? build->bazel_version : version;
        base = build->output_base = build->output_base ? build->output_base : base;
        workspace = build->workspace = build->workspace ? build->workspace : workspace;
    }
}

static void list_builds(Reconstruction *all) {
    PastBuild next = {.lists_all_edits = true};
    BaseState state = BASE_UNKNOWN;
    Map compilers = {0};
    Strings paths = {0};
    vec_each (command, &all->log.commands) {
        Build *build = &command->build;
        next.cleans = build_is_command(build, "clean");
        edits_take_logged(all, &next, command);
        if ((!next.cleans && !build->options.known) || number_is(build->exit_code, BAZEL_BAD_USAGE))
            continue;
        if (all->builds.count && vec_last(&all->builds)->end > command->began)
            vec_last(&all->builds)->end = command->began;
        next.mode = options_mode(&build->options);
        next.command = command;
        next.end = command->ended ? command->last_heard + END_SLACK : INT64_MAX;
        if (!next.cleans && all->detects_compiler)
            name_compiler(all, build, &compilers, &paths);
        build->base_state = next.cleans ? BASE_UNKNOWN : state;
        // One that stopped before its actions left the output base as it was.
        state = next.cleans ? BASE_CLEANED : command->execution_began ? BASE_UNKNOWN : state;
        vec_push(&all->builds, next);
        next = (PastBuild){.lists_all_edits = true};
    }
    map_close(&compilers);
    vec_close(&paths);
}

Reconstruction *reconstruction_open(const char *output_base) {
    Reconstruction *all = memory_alloc(1, sizeof *all);
    all->path = arena_strdup(&all->arena, output_base);
    server_log_read(&all->log, output_base, 0);
    if (all->log.commands.count) {
        find_places(all);
        fill_in_server(all);
        list_builds(all);
    }
    if (!all->builds.count) {
        reconstruction_close(all);
        return NULL;
    }
    find_state(all);
    git_describe_builds(all);
    return all;
}

void reconstruction_close(Reconstruction *all) {
    if (!all)
        return;
    matching_close(all);
    outputs_close(all);
    server_log_close(&all->log);
    vec_close(&all->builds);
    arena_close(&all->arena);
    free(all);
}

size_t reconstruction_count(const Reconstruction *all) {
    return all->builds.count;
}

LoggedCommand *reconstruction_command(const Reconstruction *all, size_t index) {
    return all->builds.items[index].command;
}

const char *reconstruction_workspace(const Reconstruction *all) {
    return all->workspace;
}

bool reconstruction_is_running(const Reconstruction *all, size_t index) {
    return all->running && index + 1 == all->builds.count;
}

bool reconstruction_is_behind(const Reconstruction *all) {
    return all->behind && !all->running;
}

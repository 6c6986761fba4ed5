// The action cache names every output, and an output's time says which build last wrote it.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/read/action_cache.h"
#include "internal.h"

Str output_path(const Reconstruction *all, uint32_t output) {
    return run_str(&all->cache, all->cache.spawns.items[output].outputs.items[0]);
}

Str output_package(Str path) {
    return path_directory(str_before(path_short(path), "_objs/"));
}

// Archives keep whole seconds. Of the builds in one, the writer is taken to have executed longest.
static uint32_t find_writer(const Reconstruction *all, struct timespec time) {
    int64_t from = units_millis(time), to = from + (time.tv_nsec ? 1 : 1000), most = 0;
    uint32_t writer = NONE;
    for (size_t i = builds_begun_by(all, to); i-- > 0 && all->builds.items[i].end > from;) {
        const PastBuild *past = &all->builds.items[i];
        const LoggedCommand *command = past->command;
        int64_t start = command->execution_began ? command->execution_began : command->began;
        int64_t overlap = (past->end < to ? past->end : to) - (start > from ? start : from);
        if (!past->cleans && (writer == NONE || overlap > most))
            writer = (uint32_t)i, most = overlap;
    }
    return writer;
}

static Output examine(const Reconstruction *all, int execroot, const char *path) {
    struct stat status;
    if (fstatat(execroot, path, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return (Output){.build = NONE};
    Output output = {.written = units_millis(status.st_mtim),
                     .build = find_writer(all, status.st_mtim),
                     .is_link = S_ISLNK(status.st_mode)};
    // An action may give its output an old time. Bazel then sets the permissions, which shows.
    uint32_t changer = output.build == NONE ? find_writer(all, status.st_ctim) : NONE;
    if (changer != NONE && all->builds.items[changer].command->ended) {
        output.written = units_millis(status.st_ctim);
        output.build = changer;
    }
    return output;
}

static void read_cache(Reconstruction *all) {
    Error ignored;
    action_cache_read(arena_printf(&all->arena, "%s/action_cache", all->path), &all->cache,
                      &ignored);
}

void outputs_load(Reconstruction *all) {
    if (all->has_outputs)
        return;
    all->has_outputs = true;
    pool_init(&all->pool);
    run_init(&all->cache, &all->pool, all->path);
    read_cache(all);
    all->outputs = memory_alloc(all->cache.spawns.count, sizeof *all->outputs);
    int execroot = all->execroot ? open(all->execroot, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    for (uint32_t i = 0; i < all->cache.spawns.count; i++) {
        Output *output = &all->outputs[i];
        Str path = output_path(all, i);
        *output = execroot >= 0 && path_is_output(path) ? examine(all, execroot, path.data)
                                                        : (Output){.build = NONE};
        *map_slot(&all->output_by_path, all->cache.spawns.items[i].outputs.items[0]) = i + 1;
        if (output->build != NONE && !output->is_link)
            arena_push(&all->arena, &all->builds.items[output->build].outputs, i);
    }
    if (execroot >= 0)
        close(execroot);
    all->last_writer = NONE;
    for (uint32_t i = 0; i < all->builds.count; i++)
        if (all->builds.items[i].outputs.count || all->builds.items[i].cleans)
            all->last_writer = i;
}

void outputs_close(Reconstruction *all) {
    if (!all->has_outputs)
        return;
    map_close(&all->output_by_path);
    free(all->outputs);
    run_close(&all->cache);
    pool_close(&all->pool);
}

static bool examine_folder(const Reconstruction *all, Str folder, uv_stat_t *status) {
    Text path = {0};
    uv_fs_t request;
    text_printf(&path, "%s/%.*s", all->execroot, STR_ARG(folder));
    bool found = uv_fs_stat(NULL, &request, path.data, NULL) == 0;
    *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    text_close(&path);
    return found;
}

static int64_t millis_of(uv_timespec_t time) {
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

FolderAge output_folder_age(const Reconstruction *all, uint32_t output, size_t build) {
    const PastBuild *past = &all->builds.items[build];
    Str folder = path_directory(output_path(all, output));
    uv_stat_t status;
    if (!all->execroot || !examine_folder(all, folder, &status))
        return FOLDER_UNKNOWN;
    // Where the system keeps no birth time, libuv gives none or the time of the last change.
    int64_t born = millis_of(status.st_birthtim);
    if (all->is_original && born > 0 && born <= past->end && born < millis_of(status.st_ctim))
        return born < past->command->began ? FOLDER_OLD : FOLDER_NEW;
    // In a copy, the folder above still shows when it last gained an entry.
    return examine_folder(all, path_directory(folder), &status) &&
                   millis_of(status.st_mtim) < past->command->began
               ? FOLDER_OLD
               : FOLDER_UNKNOWN;
}

// Finds the profile that a command left, if no later one has replaced it.
#include "bzwhy/base/files.h"
#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/read/profile.h"
#include "internal.h"

static bool read_profile_at(const char *path, const char *id, Run *run) {
    Error ignored;
    Build header = {0};
    Stream *stream = files_plain_modified(path) ? stream_open(path, NULL, &ignored) : NULL;
    bool ok = stream && profile_read_header(stream, &header, &ignored) &&
              strings_equal(header.invocation_id, id);
    build_close(&header);
    if (stream)
        stream_close(stream);
    stream = ok ? stream_open(path, NULL, &ignored) : NULL;
    ok = stream && profile_read(stream, run, &ignored);
    if (stream)
        stream_close(stream);
    return ok;
}

bool profiles_read(const Reconstruction *all, const LoggedCommand *command, Run *run) {
    const char *id = command->build.invocation_id;
    const char *named = option_value(options_find(&command->build.options, "profile"));
    Arena *arena = &run->arena;
    if (!id || strchr(id, '/'))
        return false;
    if (named && *named && all->workspace && command->directory)
        return read_profile_at(bazelrc_resolve(named, all->workspace, command->directory, arena),
                               id, run);
    return read_profile_at(arena_printf(arena, "%s/command-%s.profile.gz", all->path, id), id,
                           run) ||
           read_profile_at(arena_printf(arena, "%s/command.profile.gz", all->path), id, run);
}

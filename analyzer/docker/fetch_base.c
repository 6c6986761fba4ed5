// An output base holds gigabytes of outputs, so only its logs, profiles and action cache are
// copied.
#include "fetch_base.h"

#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"
#include "fetch_file.h"

enum { MOST_FILES = 500 };

// Newest first.
static const char FIND_LOGS[] = "ls -td /root/.cache/bazel/_bazel_*/*/java.log.* "
                                "/home/*/.cache/bazel/_bazel_*/*/java.log.* 2>/dev/null";

bool fetch_is_base(Engine *engine, const char *container, const char *path, const char *scratch) {
    Error ignored;
    bool found =
        fetch_file(engine, container, arena_printf(&engine->arena, "%s/javalog.properties", path),
                   scratch, &ignored);
    files_remove_tree(scratch, &ignored);
    return found;
}

// Empty if the container is stopped, or has no shell.
static Str ask(Engine *engine, const char *container, const char *script, const char *argument) {
    Text output = {0};
    Error ignored;
    int status;
    const char *command[] = {"sh", "-c", script, "sh", argument, NULL};
    if (!engine_exec_wait(engine, container, command, &output, &status, &ignored))
        text_truncate(&output, 0);
    return str(text_finish(&output, &engine->arena));
}

// A mounted workspace's link may be that of the host's last build.
static const char *follow_link(Engine *engine, const char *container, const char *workspace,
                               const char *scratch) {
    Error ignored;
    const char *path = arena_printf(&engine->arena, "%s/bazel-out", workspace);
    bool found = fetch_file_or_link(engine, container, &path, scratch, &ignored);
    files_remove_tree(scratch, &ignored);
    const char *base = found ? output_base_above(path, &engine->arena) : NULL;
    return base && fetch_is_base(engine, container, base, scratch) ? base : NULL;
}

static const char *find_base(Engine *engine, const char *container, const char *scratch,
                             Error *error) {
    json_t *json = NULL;
    if (!fetch_inspect(engine, container, &json, error))
        return NULL;
    const json_t *mounts = json_at(json, "Mounts");
    const char *base =
        follow_link(engine, container, json_text_at(json, "Config.WorkingDir"), scratch);
    for (size_t i = 0; !base && i < json_array_size(mounts); i++)
        base = follow_link(engine, container,
                           json_text_at(json_array_get(mounts, i), "Destination"), scratch);
    json_decref(json);
    Str logs = base ? str("") : ask(engine, container, FIND_LOGS, "");
    Str newest = str_cut(&logs, '\n'), folder = str_cut_at(&newest, "/java.log.");
    if (newest.size && str_starts(folder, "/"))
        base = arena_str(&engine->arena, folder);
    if (!base)
        error_set(error, "found no output base in it; name one, as in %s:/path/to/output_base",
                  container);
    return base;
}

static void copy_part(Engine *engine, const char *container, const char *base, Str name,
                      const char *copy) {
    Arena *arena = &engine->arena;
    Error ignored;
    fetch_file(engine, container, arena_printf(arena, "%s/%.*s", base, STR_ARG(name)),
               arena_printf(arena, "%s/%.*s", copy, STR_ARG(name)), &ignored);
}

bool fetch_base(Engine *engine, const char *container, const char *path, const char *copy,
                Error *error) {
    const char *base = *path ? path : find_base(engine, container, copy, error);
    if (!base || !files_make_directories(copy, error))
        return false;
    // Where the names cannot be listed, these lead to the newest.
    for (Str names = str("java.log command.profile.gz action_cache"); names.size;)
        copy_part(engine, container, base, str_cut(&names, ' '), copy);
    Str names = ask(engine, container, "cd \"$1\" && ls -td java.log.* command-*.profile.gz", base);
    for (int count = 0; names.size && count < MOST_FILES; count++) {
        Str name = str_cut(&names, '\n');
        if (str_starts_one_of(name, "java.log. command-") && !str_contains(name, "/"))
            copy_part(engine, container, base, name, copy);
    }
    return true;
}

#include "bzwhy/bazel/output_base.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/real_path.h"

// Each output base names its workspace in this file.
static const char WORKSPACE_FILE[] = "DO_NOT_BUILD_HERE";

Str output_base_read(const char *base, const char *name, Arena *arena) {
    return files_start(arena_printf(arena, "%s/%s", base, name), PATH_MAX, arena);
}

static const char *startup_path(const Invocation *invocation, const Surroundings *surroundings,
                                const char *name, Arena *arena) {
    const char *path = option_value(options_find(&invocation->startup, name));
    if (!path || !*path)
        return NULL;
    if (str_starts(str(path), "~/") && surroundings->home)
        return arena_printf(arena, "%s%s", surroundings->home, path + 1);
    return bazelrc_resolve(path, NULL, surroundings->directory, arena);
}

const char *output_base_named(const Invocation *invocation, const Surroundings *surroundings,
                              Arena *arena) {
    return startup_path(invocation, surroundings, "output_base", arena);
}

const char *output_base_root(const Invocation *invocation, const Surroundings *surroundings,
                             Arena *arena) {
    const char *root = startup_path(invocation, surroundings, "output_user_root", arena);
    if (root)
        return root;
    const char *cache = surroundings->test_directory, *home = surroundings->home;
    bool follows_xdg = surroundings->version == 0 || surroundings->version >= 702;
    if (!cache && follows_xdg && surroundings->cache_home && *surroundings->cache_home)
        cache = arena_printf(arena, "%s/bazel", surroundings->cache_home);
    else if (!cache)
        cache = home ? arena_printf(arena, "%s/.cache/bazel", home) : "/tmp";
    return arena_printf(arena, "%s/_bazel_%s", cache, surroundings->user ? surroundings->user : "");
}

const char *output_base_search(const Invocation *invocation, const Surroundings *surroundings,
                               Arena *arena) {
    const char *named = output_base_named(invocation, surroundings, arena);
    if (named)
        return output_base_read(named, WORKSPACE_FILE, arena).size ? real_path(named, arena) : NULL;
    const char *root = output_base_root(invocation, surroundings, arena), *found = NULL;
    Strings names = {0};
    Error ignored;
    files_list(root, arena, &names, &ignored);
    vec_each (name, &names) {
        const char *path = arena_printf(arena, "%s/%s", root, *name);
        if (str_is(output_base_read(path, WORKSPACE_FILE, arena), surroundings->workspace))
            found = real_path(path, arena);
    }
    vec_close(&names);
    return found;
}

const char *output_base_above(const char *path, Arena *arena) {
    const char *end = strstr(path, "/execroot/");
    return end ? arena_copy(arena, path, (size_t)(end - path)) : NULL;
}

const char *output_base_linked(const char *workspace, Arena *arena) {
    const char *target = real_path(arena_printf(arena, "%s/bazel-out", workspace), arena);
    return target ? output_base_above(target, arena) : NULL;
}

const char *output_base_execroot(const char *base, Arena *arena) {
    Strings names = {0};
    Error ignored;
    const char *found = NULL;
    files_list(arena_printf(arena, "%s/execroot", base), arena, &names, &ignored);
    vec_each (name, &names) {
        // Every build writes the status file.
        const char *root = arena_printf(arena, "%s/execroot/%s", base, *name);
        if (access(arena_printf(arena, "%s/bazel-out/stable-status.txt", root), F_OK) == 0)
            found = root;
    }
    vec_close(&names);
    return found;
}

const char *output_base_workspace(const char *base, Arena *arena) {
    Str workspace = output_base_read(base, WORKSPACE_FILE, arena);
    return workspace.size ? workspace.data : NULL;
}

const char *output_base_version(const char *base, Arena *arena) {
    Str label = str_trim(output_base_read(base, "install/build-label.txt", arena));
    return label.size ? version_of_label(label, arena) : NULL;
}

const char *output_base_system(const char *base) {
    Str path = str(base ? base : "");
    if (path.size > 1 && path.data[1] == ':')
        return "windows";
    return str_starts_one_of(path, "/private/ /Users/") ? "macos" : "linux";
}

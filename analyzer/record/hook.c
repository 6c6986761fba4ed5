#include "bzwhy/record/hook.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "bazelisk.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/record/launcher.h"
#include "hook_script.h"

enum { SCRIPT_LIMIT = 1 << 20 };

static const char *usual_path(const char *workspace, Arena *arena) {
    return arena_printf(arena, "%s/tools/bazel", workspace);
}

// The wrapper that Bazelisk runs, or else the one that it would.
static const char *bazelisk_path(const char *workspace, Arena *arena) {
    const char *paths[BAZELISK_WRAPPERS];
    bazelisk_wrappers(workspace, paths, arena);
    size_t i = 0;
    for (struct stat status; i + 1 < BAZELISK_WRAPPERS; i++)
        if (stat(paths[i], &status) == 0 && !S_ISDIR(status.st_mode) && status.st_mode & 0111)
            break;
    return paths[i];
}

// NULL if there is none.
static const char *find_hook(const char *workspace, Arena *arena) {
    const char *paths[BAZELISK_WRAPPERS + 1];
    bazelisk_wrappers(workspace, paths, arena);
    paths[BAZELISK_WRAPPERS] = usual_path(workspace, arena);
    for (size_t i = 0; i <= BAZELISK_WRAPPERS; i++)
        if (hook_script_is_ours(files_contents(paths[i], SCRIPT_LIMIT, arena)))
            return paths[i];
    return NULL;
}

bool hook_is_installed(const char *workspace) {
    Arena arena = {0};
    bool found = find_hook(workspace, &arena);
    arena_close(&arena);
    return found;
}

static const char *find_workspace(Arena *arena, Error *error) {
    const char *directory = real_path(".", arena);
    const char *workspace = directory ? invocation_find_workspace(directory, arena) : NULL;
    if (!workspace)
        error_write(error, "this is not a Bazel workspace: no MODULE.bazel or WORKSPACE is in or "
                           "above the current directory");
    return workspace;
}

// Best effort: without it, the hook still finds a bzwhy that is on PATH.
static void leave_link(Arena *arena) {
    char program[PATH_MAX];
    size_t size = sizeof program;
    Error ignored;
    const char *home = files_home(FILES_STATE, arena, &ignored);
    if (!home || uv_exepath(program, &size) != 0 || !files_make_directories(home, &ignored))
        return;
    const char *link = arena_printf(arena, "%s/program", home);
    unlink(link);
    (void)!symlink(program, link);
}

// Chooses the file that the installed launcher runs.
static HookResult choose_place(const char *workspace, Arena *arena) {
    HookResult result = {.path = bazelisk_path(workspace, arena)};
    Launcher launcher;
    Error ignored;
    if (!launcher_find(&launcher, arena, &ignored)) {
        result.unused = "There is no bazel on PATH yet";
        return result;
    }
    LauncherKind kind = launcher_kind(&launcher, workspace, arena);
    if (kind == LAUNCHER_RUNS_TOOLS_BAZEL)
        result.path = usual_path(workspace, arena);
    else if (kind == LAUNCHER_RUNS_NO_WRAPPER)
        result.unused = arena_printf(
            arena, "%s does not run tools/bazel%s", launcher.path,
            str_contains(launcher.script, "tools/bazel") ? " without a WORKSPACE file" : "");
    else if (bazelisk_setting("BAZELISK_SKIP_WRAPPER", workspace, arena))
        result.unused = "BAZELISK_SKIP_WRAPPER is set";
    return result;
}

static bool write_script(const char *path, Str script, mode_t mode, Error *error) {
    return files_replace(path, script, error) &&
           (chmod(path, mode) == 0 || error_errno(error, "cannot set up %s", path));
}

static const char *folder_of(const char *path, Arena *arena) {
    return arena_copy(arena, path, (size_t)(strrchr(path, '/') - path));
}

static bool write_hook(const char *path, Arena *arena, Error *error) {
    const char *folder = folder_of(path, arena);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return error_errno(error, "cannot create %s", folder);
    return write_script(path, str(hook_script_whole(arena)), 0755, error);
}

static bool edit_script(const char *path, bool (*edit)(Str, Text *, Error *), const char *advice,
                        Arena *arena, Error *error) {
    struct stat status;
    Text edited = {0};
    bool ok = false;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & 0111)
        ok = edit(files_contents(path, SCRIPT_LIMIT, arena), &edited, error);
    else
        error_write(error, "it is a link, or no program");
    if (ok)
        ok = write_script(path, text_str(&edited), status.st_mode & 0777, error);
    else
        error_write(error, "%s is left as it is, because %s; %s", path,
                    arena_strdup(arena, error->message), advice);
    text_close(&edited);
    return ok;
}

bool hook_install(HookResult *result, Arena *arena, Error *error) {
    const char *workspace = find_workspace(arena, error);
    if (!workspace)
        return false;
    *result = choose_place(workspace, arena);
    struct stat status;
    bool ok = true;
    if (lstat(result->path, &status) != 0) {
        result->change = HOOK_WHOLE_FILE;
        ok = write_hook(result->path, arena, error);
    } else if (!hook_script_is_ours(files_contents(result->path, SCRIPT_LIMIT, arena))) {
        result->change = HOOK_SOME_LINES;
        ok = edit_script(result->path, hook_script_add,
                         "to record builds, use: alias bazel='bzwhy bazel'", arena, error);
    }
    if (ok)
        leave_link(arena);
    return ok;
}

bool hook_remove(HookResult *result, Arena *arena, Error *error) {
    const char *workspace = find_workspace(arena, error);
    if (!workspace)
        return false;
    const char *path = find_hook(workspace, arena);
    *result = (HookResult){.path = path ? path : bazelisk_path(workspace, arena)};
    if (!path)
        return true;
    Str script = files_contents(path, SCRIPT_LIMIT, arena);
    if (!hook_script_is_unedited(script, arena)) {
        result->change = HOOK_SOME_LINES;
        return edit_script(path, hook_script_remove, "take them out by hand", arena, error);
    }
    const char *wrapped = arena_printf(arena, "%s.wrapped", path);
    bool restored = hook_script_wraps(script) && rename(wrapped, path) == 0;
    result->change = restored ? HOOK_RESTORED : HOOK_WHOLE_FILE;
    if (!restored && unlink(path) != 0)
        return error_errno(error, "cannot remove %s", path);
    // Only succeeds if the hook was all that it held.
    rmdir(folder_of(path, arena));
    return true;
}

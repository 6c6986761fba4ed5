#include "bzwhy/record/hook.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "bzwhy/base/real_path.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/record/launcher.h"

enum { HOOK_LIMIT = 64 << 10 };

#define HEADING "#!/bin/sh\n# Written by `bzwhy init`."

static const char OPENING[] =
    HEADING " Where bzwhy is installed, it records each build with `bzwhy bazel`;\n"
            "# elsewhere it only passes the command on. `bzwhy init --undo` removes it.\n";

static const char FIND_REAL[] =
    "if [ -z \"${BAZEL_REAL-}\" ]; then\n"
    "  # No launcher ran this, so tools/ is on PATH and hides the real one.\n"
    "  IFS=:\n"
    "  for bzwhy_folder in $PATH; do\n"
    "    if [ -f \"$bzwhy_folder/bazel\" ] && ! [ \"$bzwhy_folder/bazel\" -ef \"$0\" ]; then\n"
    "      exec \"$bzwhy_folder/bazel\" \"$@\"\n"
    "    fi\n"
    "  done\n"
    "  echo \"$0: there is no bazel on PATH\" >&2\n"
    "  exit 127\n"
    "fi\n"
    "bzwhy_next=$BAZEL_REAL\n"
    "# Bazelisk puts the folder of whatever it starts first on PATH, which is part of most action\n"
    "# keys. Put back the folder that would be there without this script.\n"
    "if [ -n \"${BAZELISK_SKIP_WRAPPER-}\" ] && [ \"${PATH%%:*}\" = \"${0%/*}\" ]; then\n"
    "  PATH=${BAZEL_REAL%/*}:${PATH#*:}\n"
    "fi\n";

static const char FIND_WRAPPED[] = "bzwhy_next=$(dirname \"$0\")/bazel.wrapped\n";

static const char HAND_OVER[] =
    "# An IDE may have a shorter PATH than the shell, so `bzwhy init` also leaves a link.\n"
    "bzwhy_program=$(command -v bzwhy) ||\n"
    "  bzwhy_program=${XDG_STATE_HOME:-${HOME-}/.local/state}/bzwhy/program\n"
    "if [ -x \"$bzwhy_program\" ]; then\n"
    "  BZWHY_BAZEL=$bzwhy_next exec \"$bzwhy_program\" bazel \"$@\"\n"
    "fi\n"
    "exec \"$bzwhy_next\" \"$@\"\n";

bool hook_is_installed(const char *workspace) {
    Text path = {0};
    Text script = {0};
    Error ignored;
    text_printf(&path, "%s/tools/bazel", workspace);
    bool ours = files_read(path.data, HOOK_LIMIT, &script, &ignored) &&
                str_contains(text_str(&script), strchr(HEADING, '\n') + 1);
    text_close(&script);
    text_close(&path);
    return ours;
}

static const char *find_workspace(HookResult *result, Arena *arena, Error *error) {
    const char *directory = real_path(".", arena);
    const char *workspace = directory ? invocation_find_workspace(directory, arena) : NULL;
    if (!workspace) {
        error_set(error, "this is not a Bazel workspace: no MODULE.bazel or WORKSPACE is in or "
                         "above the current directory");
        return NULL;
    }
    *result = (HookResult){.path = arena_printf(arena, "%s/tools/bazel", workspace)};
    const char *wrapped = arena_printf(arena, "%s.wrapped", result->path);
    result->wrapped = archive_modified(wrapped) ? wrapped : NULL;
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

static const char *why_unused(const char *workspace, Arena *arena) {
    Launcher launcher;
    Error ignored;
    if (!launcher_find(&launcher, arena, &ignored))
        return "There is no bazel on PATH yet";
    if (launcher_runs_hook(&launcher, workspace, arena))
        return NULL;
    return arena_printf(arena, "%s does not run tools/bazel%s", launcher.path,
                        str_contains(launcher.script, "tools/bazel") ? " without a WORKSPACE file"
                                                                     : "");
}

static bool set_aside(HookResult *result, Arena *arena, Error *error) {
    struct stat status;
    if (result->wrapped)
        return error_set(error, "%s is in the way; move it first", result->wrapped);
    if (lstat(result->path, &status) != 0)
        return true;
    if (stat(result->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        access(result->path, X_OK) != 0)
        return error_set(error,
                         "%s exists and is no program, so it cannot be wrapped; record "
                         "builds with `bzwhy bazel` instead",
                         result->path);
    result->wrapped = arena_printf(arena, "%s.wrapped", result->path);
    return rename(result->path, result->wrapped) == 0 ||
           error_errno(error, "cannot move %s", result->path);
}

static bool write_hook(const HookResult *result, Arena *arena, Error *error) {
    const char *script = arena_printf(arena, "%s%s%s", OPENING,
                                      result->wrapped ? FIND_WRAPPED : FIND_REAL, HAND_OVER);
    if (!files_replace(result->path, str(script), error))
        return false;
    return chmod(result->path, 0755) == 0 || error_errno(error, "cannot set up %s", result->path);
}

bool hook_install(HookResult *result, Arena *arena, Error *error) {
    const char *workspace = find_workspace(result, arena, error);
    if (!workspace)
        return false;
    result->unused = why_unused(workspace, arena);
    result->changed = !hook_is_installed(workspace);
    if (result->changed) {
        const char *tools = arena_printf(arena, "%s/tools", workspace);
        if (mkdir(tools, 0777) != 0 && errno != EEXIST)
            return error_errno(error, "cannot create %s", tools);
        if (!set_aside(result, arena, error))
            return false;
        if (!write_hook(result, arena, error)) {
            if (result->wrapped)
                rename(result->wrapped, result->path);
            return false;
        }
    }
    leave_link(arena);
    return true;
}

bool hook_remove(HookResult *result, Arena *arena, Error *error) {
    const char *workspace = find_workspace(result, arena, error);
    if (!workspace)
        return false;
    result->changed = hook_is_installed(workspace);
    if (!result->changed)
        return true;
    if ((result->wrapped ? rename(result->wrapped, result->path) : unlink(result->path)) != 0)
        return error_errno(error, "cannot remove %s", result->path);
    // Only succeeds if the hook was all that it held.
    rmdir(arena_printf(arena, "%s/tools", workspace));
    return true;
}

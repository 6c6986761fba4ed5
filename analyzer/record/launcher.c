#include "bzwhy/record/launcher.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "process.h"

enum { SCRIPT_LIMIT = 64 << 10, BAZELISK_LIMIT = 24 << 20 };

static bool is_program(const char *path, struct stat *status) {
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

static Launcher launcher_at(const char *path, Arena *arena) {
    Str text = files_start(path, SCRIPT_LIMIT, arena);
    return (Launcher){path, str_starts(text, "#!") ? text : str("")};
}

bool launcher_find(Launcher *launcher, Arena *arena, Error *error) {
    const char *chosen = getenv("BZWHY_BAZEL");
    if (chosen && strchr(chosen, '/')) {
        *launcher = launcher_at(arena_strdup(arena, chosen), arena);
        return true;
    }
    const char *search_path = getenv("PATH");
    bool named = chosen && *chosen;
    for (Str names = str(named ? chosen : "bazel/bazelisk"); names.size;) {
        Str name = str_cut(&names, '/');
        const char *wanted = arena_str(arena, name);
        Str folders = str(search_path ? search_path : "/usr/bin:/bin");
        for (const char *path; (path = files_search_path(&folders, wanted, arena));) {
            *launcher = launcher_at(path, arena);
            if (!str_contains(launcher->script, "bzwhy bazel"))
                return true;
        }
    }
    return error_set(error,
                     "there is no %s on PATH; install it, or name the program in BZWHY_BAZEL",
                     named ? chosen : "bazel or bazelisk");
}

static uint64_t hash_status(uint64_t hash, const struct stat *status) {
    int64_t fields[] = {(int64_t)status->st_ino, status->st_size, status->st_ctim.tv_sec,
                        status->st_ctim.tv_nsec};
    return hash_pair(hash, hash_bytes(fields, sizeof fields));
}

uint64_t launcher_fingerprint(const Launcher *launcher, const char *workspace, Arena *arena) {
    const char *home = getenv("HOME");
    const char *real = getenv("BAZEL_REAL");
    const char *files[] = {launcher->path,
                           arena_printf(arena, "%s-real", launcher->path),
                           real ? real : "",
                           arena_printf(arena, "%s/.bazelversion", workspace),
                           arena_printf(arena, "%s/.bazeliskrc", workspace),
                           arena_printf(arena, "%s/.bazeliskrc", home ? home : "")};
    const char *version = getenv("USE_BAZEL_VERSION");
    uint64_t hash = version ? hash_str(str(version)) : 0;
    struct stat status;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (stat(files[i], &status) == 0)
            hash = hash_status(hash, &status);
    // A script usually names the binary that it starts.
    for (const char *at = launcher->script.data; (at = strchr(at, '/'));) {
        size_t size = strcspn(at, " \t\r\n\"';");
        if (is_program(arena_copy(arena, at, size), &status))
            hash = hash_status(hash, &status);
        at += size;
    }
    return hash;
}

static const char *find_label(const Text *output, const char *prefix, Arena *arena) {
    for (Str rest = text_str(output); rest.size;) {
        Str line = str_cut(&rest, '\n');
        if (!str_skip(&line, prefix))
            continue;
        const char *version = version_of_label(line, arena);
        return version_number(version) ? version : "";
    }
    return NULL;
}

const char *launcher_ask_version(const Launcher *launcher, const char *const *startup, size_t count,
                                 Arena *arena) {
    Text output = {0};
    const char *version = NULL;
    if (command_capture((const char *[]){launcher->path, "--version", NULL}, ERRORS_DROPPED,
                        &output))
        version = find_label(&output, "bazel ", arena);

    // Old versions, and scripts that add startup options, refuse the quick way.
    const char **command = memory_alloc(count + 3, sizeof *command);
    command[0] = launcher->path;
    memcpy(command + 1, startup, count * sizeof *startup);
    command[count + 1] = "version";
    if (!version && command_capture(command, ERRORS_SHOWN, &output)) {
        version = find_label(&output, "Build label: ", arena);
        version = version ? version : find_label(&output, "Build target: ", arena);
    }
    free(command);
    text_close(&output);
    return version;
}

LauncherKind launcher_kind(const Launcher *launcher, const char *workspace, Arena *arena) {
    // The script of Bazel's own packages. Debian's knows only the oldest kind of workspace.
    if (str_contains(launcher->script, "tools/bazel")) {
        bool finds_workspace = str_contains(launcher->script, "MODULE.bazel") ||
                               access(arena_printf(arena, "%s/WORKSPACE", workspace), F_OK) == 0;
        return finds_workspace ? LAUNCHER_RUNS_TOOLS_BAZEL : LAUNCHER_RUNS_NO_WRAPPER;
    }
    Text program = {0};
    bool bazelisk = str_contains(launcher->script, "bazelisk") ||
                    (files_read_plain(launcher->path, BAZELISK_LIMIT, &program) &&
                     str_contains(text_str(&program), "BAZELISK_SKIP_WRAPPER"));
    bool is_old = program.size && !str_contains(text_str(&program), "BAZELISK_WRAPPER_DIRECTORY");
    text_close(&program);
    if (!bazelisk)
        return LAUNCHER_RUNS_NO_WRAPPER;
    return is_old ? LAUNCHER_RUNS_TOOLS_BAZEL : LAUNCHER_IS_BAZELISK;
}

#include "bazelisk.h"

#include <stdlib.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/getenv.h"

enum { RC_LIMIT = 1 << 20 };

#ifdef __APPLE__
#define SYSTEM "darwin"
#else
#define SYSTEM "linux"
#endif

// Bazelisk runs on no others.
#ifdef __aarch64__
#define CPU "arm64"
#else
#define CPU "x86_64"
#endif

static const char *setting_in(const char *directory, const char *name, Arena *arena) {
    Str value = str("");
    const char *path = directory ? arena_printf(arena, "%s/.bazeliskrc", directory) : "";
    for (Str rest = files_contents(path, RC_LIMIT, arena); rest.size;) {
        Str line = str_cut(&rest, '\n');
        if (str_is(str_trim(str_cut(&line, '=')), name))
            value = str_trim(line);
    }
    return value.size ? arena_str(arena, value) : NULL;
}

const char *bazelisk_setting(const char *name, const char *workspace, Arena *arena) {
    const char *value = getenv_or(name, NULL);
    if (!value)
        value = setting_in(workspace, name, arena);
    return value ? value : setting_in(getenv("HOME"), name, arena);
}

void bazelisk_wrappers(const char *workspace, const char *paths[static BAZELISK_WRAPPERS],
                       Arena *arena) {
    static const char *const names[] = {("bazel." SYSTEM "-" CPU), ("bazel." CPU), "bazel"};
    const char *setting = bazelisk_setting("BAZELISK_WRAPPER_DIRECTORY", workspace, arena);
    Str folder = str(setting ? setting : "tools");
    str_skip(&folder, "./");
    folder.size -= str_ends(folder, "/");
    for (size_t i = 0; i < BAZELISK_WRAPPERS; i++)
        paths[i] = arena_printf(arena, "%s/%.*s/%s", workspace, STR_ARG(folder), names[i]);
}

#include "bzwhy/predict/shell.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/environment.h"

const char *shell_get(const char *name) {
    const char *value = getenv(name);
    bool under_bazelisk = getenv("BAZELISK_SKIP_WRAPPER") && getenv("BAZEL_REAL");
    const char *colon =
        value && under_bazelisk && !strcmp(name, "PATH") ? strchr(value, ':') : NULL;
    return colon ? colon + 1 : value;
}

uint64_t shell_mark(const char *name, Str value) {
    return hash_pair(hash_str(str(name)), hash_str(value));
}

const char *shell_origin(const ShellMarks *marks, const char *name, const char *logged) {
    for (const char *end = logged; end;) {
        uint64_t wanted = shell_mark(name, str(end));
        vec_each (mark, marks)
            if (*mark == wanted)
                return end;
        const char *colon = strcmp(name, "PATH") == 0 ? strchr(end, ':') : NULL;
        end = colon ? colon + 1 : NULL;
    }
    return NULL;
}

static const char *repository_variable(const Build *build, const char *name) {
    const char *value = environment_for_repositories(build, name);
    return value ? value : getenv(name);
}

const char *shell_find_compiler(const Build *build, Arena *arena) {
    const char *name = repository_variable(build, "CC"),
               *folders = repository_variable(build, "PATH");
    Str path = str(folders ? folders : "");
    if (name && name[0] == '/')
        return name;
    return files_search_path(&path, name && *name ? name : "gcc", arena);
}

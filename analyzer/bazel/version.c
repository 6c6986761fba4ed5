#include "bzwhy/bazel/version.h"

#include <stdlib.h>

int version_number(const char *label) {
    char *end = NULL;
    long major = label ? strtol(label, &end, 10) : -1;
    if (major < 0 || major > 999 || end == label || *end != '.')
        return 0;
    long minor = strtol(end + 1, NULL, 10);
    return minor < 0 || minor > 99 ? 0 : (int)(major * 100 + minor);
}

const char *version_of_label(Str label, Arena *arena) {
    Str version = str_cut(&label, ' ');
    version.size -= str_ends(version, "-");
    return version.size ? arena_str(arena, version) : NULL;
}

int version_patch(const char *label) {
    Str rest = str(label ? label : "");
    str_cut(&rest, '.');
    str_cut(&rest, '.');
    long patch = strtol(rest.data, NULL, 10);
    return patch < 0 || patch > 9999 ? 0 : (int)patch;
}

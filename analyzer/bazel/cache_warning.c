#include "bzwhy/bazel/cache_warning.h"

enum { LONGEST_WARNING = 160 };

// "WARNING: Remote Cache: 401 Unauthorized", or with "4 errors during bulk transfer:" and then a
// line for each, as in "com.google.HttpException: 403 Forbidden".
Str cache_warning_find(Str console) {
    while (console.size) {
        Str line = str_cut(&console, '\n');
        if (!str_skip_past(&line, "WARNING: ") || !str_skip_past(&line, "Remote Cache:"))
            continue;
        line = str_trim(line);
        if (!line.size || str_ends(line, ":"))
            line = str_cut(&console, '\n');
        str_skip_past(&line, "Exception: ");
        line = str_trim(str_cut(&line, '\033'));
        return (Str){line.data, line.size < LONGEST_WARNING ? line.size : LONGEST_WARNING};
    }
    return str("");
}

CacheFault cache_warning_fault(const char *warning) {
    Str text = str(warning);
    if (str_starts_one_of(text, "401 403 407") ||
        str_contains_one_of(text, "UNAUTHENTICATED PERMISSION_DENIED"))
        return CACHE_FAULT_DENIED;
    if (str_starts(text, "413"))
        return CACHE_FAULT_TOO_LARGE;
    if (str_starts(text, "507") || str_contains(text, "RESOURCE_EXHAUSTED"))
        return CACHE_FAULT_FULL;
    bool unreachable =
        str_starts_one_of(text, "502 503 504") ||
        str_contains_one_of(text, "refused UNAVAILABLE DEADLINE_EXCEEDED timed "
                                  "resolution unreachable UnknownHost ClosedChannel");
    return unreachable ? CACHE_FAULT_UNREACHABLE : CACHE_FAULT_OTHER;
}

// Bazel carries on when its remote cache fails, and says so only on the console.
#ifndef BZWHY_BAZEL_CACHE_WARNING_H
#define BZWHY_BAZEL_CACHE_WARNING_H

#include "bzwhy/base/str.h"

typedef enum {
    CACHE_FAULT_OTHER,
    CACHE_FAULT_DENIED,
    CACHE_FAULT_UNREACHABLE,
    CACHE_FAULT_TOO_LARGE,
    CACHE_FAULT_FULL,
} CacheFault;

// What went wrong, such as "401 Unauthorized", from the first such warning; or empty.
Str cache_warning_find(Str console);

CacheFault cache_warning_fault(const char *warning);

#endif

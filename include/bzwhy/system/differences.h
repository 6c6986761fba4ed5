// The most telling few of the files in which two systems differ.
#ifndef BZWHY_SYSTEM_DIFFERENCES_H
#define BZWHY_SYSTEM_DIFFERENCES_H

#include "bzwhy/base/str.h"

enum { NAMED_FILES_LIMIT = 4 };

typedef struct {
    Str path;
    const char *how; // "added", "changed" or "removed"
} FileDifference;

typedef struct {
    FileDifference items[NAMED_FILES_LIMIT];
    size_t count;
    size_t unnamed; // about how many more there are
} FileDifferences;

#endif

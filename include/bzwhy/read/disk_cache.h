// The directory of Bazel's --disk_cache, read only.
#ifndef BZWHY_READ_DISK_CACHE_H
#define BZWHY_READ_DISK_CACHE_H

#include "bzwhy/read/entries.h"

bool disk_cache_detect(const char *path);

// Borrows `path`. There is nothing to close.
EntrySource disk_cache_source(const char *path);

#endif

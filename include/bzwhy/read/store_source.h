// A store of `bzwhy serve` as evidence, whether or not its server runs.
#ifndef BZWHY_READ_STORE_SOURCE_H
#define BZWHY_READ_STORE_SOURCE_H

#include "bzwhy/read/entries.h"

// Lists the results under `prefix`. With NULL it lists those of the prefix that was last uploaded
// to, and loads a result from whichever prefix has it.
bool store_source_open(const char *directory, const char *prefix, EntrySource *opened,
                       Error *error);
void store_source_close(EntrySource *opened);

// Leaves out of its list what was stored later, unless `micros` is 0.
void store_source_end_at(EntrySource *opened, int64_t micros);

// Sets the `system_files` of a Run that was read from it.
void store_source_read_refusals(const EntrySource *opened, Run *run);

// Sets the warning that Bazel got, if the store has refused an upload since then. Such an action
// leaves no entry, and misses every time.
void store_source_read_turned_away(const EntrySource *opened, int64_t since_millis, Build *build);

// Has the shape of Contents.load, for an `EntrySource *`.
bool store_source_load_contents(void *source, Str digest, size_t limit, Text *bytes);

#endif

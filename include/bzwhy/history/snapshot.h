// Runs as files. A snapshot keeps inputs as shared sets and each string once, so a flat log of
// 4 GB takes a few MB, and it loads faster than the log it came from.
#ifndef BZWHY_HISTORY_SNAPSHOT_H
#define BZWHY_HISTORY_SNAPSHOT_H

#include "bzwhy/history/codec.h"
#include "bzwhy/history/history.h"

// The Runs share a pool. `size` may be NULL.
bool snapshot_save(const char *path, Run *runs, size_t count, Pool *pool, uint64_t *size,
                   Error *error);

// Appends the file's Runs, or none.
bool snapshot_load(const char *path, Pool *pool, Runs *runs, Error *error);

// The parts of a snapshot, for formats that arrange them otherwise. Each writes or reads `run`.
typedef struct {
    Codec codec;
    Run *run;
    Indexes list;
    VEC(Pair) pairs;
} Snapshot;

typedef struct {
    size_t files, trees, sets;
} TableSizes;

// Says which snapshot format the parts that follow have.
void snapshot_code_version(Snapshot *snapshot);
void snapshot_code_facts(Snapshot *snapshot);
void snapshot_code_file(Snapshot *snapshot, File *file);
// What the tables hold beyond `known`.
void snapshot_code_tables(Snapshot *snapshot, TableSizes known);
void snapshot_code_symlinks(Snapshot *snapshot);
void snapshot_code_spawn(Snapshot *snapshot, Spawn *spawn);
// Leaves the codec open.
void snapshot_close(Snapshot *snapshot);

#endif

// The files of one project's history, in $XDG_STATE_HOME/bzwhy/history/NAME-HASH:
//
//   index        the entries, and which of the files below are live
//   index_copy   the same again, in case that is damaged
//   key          32 random bytes, with which secrets are sealed: a copy of ../../key
//   run-N        the snapshot of entry N
//   baseline-N   every action's last run, as layers; see baseline.h
//   params/      param files, named by digest
//   repositories-HASH   what one output base's markers last said; see repositories.h
//   definitions  the BUILD and .bzl files as the last build found them; replaced without the lock
//   queue/       builds that are running, or waiting to be taken in; see queue.h
//   lock         held to change anything but the queue, or to read several files that must agree
//
// No live file is ever changed. New ones are written first, and replacing the index commits them,
// so a crash leaves at worst some files for the next sweep.
#ifndef BZWHY_HISTORY_ARCHIVE_H
#define BZWHY_HISTORY_ARCHIVE_H

#include "bzwhy/history/codec.h"
#include "bzwhy/history/history.h"

// bzwhy's state directory. Under sudo it is that of the user who ran sudo, so that such a build
// shows up in their history.
const char *archive_home(Arena *arena, Error *error);

// Names the directory, and touches nothing. history_close undoes either, even after a failure.
bool archive_init(History *history, const char *project, Error *error);
void archive_init_at(History *history, const char *directory);

bool archive_create(History *history, Error *error);
bool archive_exists(History *history);
// Makes it the most recently used, as passing through the queue does.
void archive_mark_used(History *history);

// Appends the directories of all projects, the most recently used first.
void archive_list(Arena *arena, Strings *directories);
// The same histories, of which nothing is read yet.
void archive_each(void (*visit)(History *history, void *context), void *context);

// Waits for the lock, then reads the index.
bool archive_lock(History *history, Error *error);
// Safe without the lock. A missing index is an empty one. Sets `history->index`.
bool archive_read_index(History *history, Error *error);
bool archive_write_index(History *history, Error *error);

// Under sudo, gives what was created to the user whose history it is.
void archive_hand_over(History *history);

const char *archive_path(History *history, const char *name);
const char *archive_run_path(History *history, uint32_t number);
const char *archive_baseline_path(History *history, uint32_t number);

// entry.c
void entry_code(Codec *codec, HistoryEntry *entry);
void entry_count_spawns(HistoryEntry *entry, const Run *run);
void entry_close(HistoryEntry *entry);

uint64_t archive_size(const char *path);

#endif

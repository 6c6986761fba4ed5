// The builds recorded on this machine, one history for each project, under
// $XDG_STATE_HOME/bzwhy/history. archive.h describes the files.
#ifndef BZWHY_HISTORY_HISTORY_H
#define BZWHY_HISTORY_HISTORY_H

#include "bzwhy/cause/explain.h"
#include "bzwhy/predict/shell.h"
#include "bzwhy/reconstruct/reconstruct.h"
#include "bzwhy/viewer/report.h"

// Each action counts for its costliest cause alone, so that costs add up.
typedef struct {
    CauseKind kind;
    uint64_t fingerprint;
    const char *title;
    const char *subject; // NULL in what format 1 stored
    Cost cost;
    bool only_tests; // not stored: it is for the verdict that follows the build
} HistoryCause;

// One command. It outlives its log, which goes when room is needed.
typedef struct {
    uint32_t number; // counts up from 1, and is never used again
    const char *job; // its name while it was queued
    Build build;
    const char *gap;
    const char *default_base; // the output base, unless a launcher moved it
    uint64_t signature;       // equal for commands that ask for the same work
    int64_t finished;         // milliseconds since 1970
    int64_t wall_millis;
    Cost ran;
    uint32_t cache_hits;
    uint64_t bytes; // 0 if it had no spawns, or they were pruned
    VEC(HistoryCause) causes;
    HistoryCause only_change; // if just one thing had changed; else it has no title
    Indexes baselines;        // the builds that last ran its actions
    bool knows_baselines;
    // See logged.h. Where the recorder missed a build, its entry's number is 0. Builds are then
    // numbered afresh, to be in order.
    uint32_t logged; // its index in the reconstruction + 1, or 0
    bool unrecorded; // the log is all that there is of it
} HistoryEntry;

typedef enum { INDEX_SOUND, INDEX_OUTDATED, INDEX_FROM_COPY, INDEX_DAMAGED } IndexState;

typedef struct {
    const char *project, *directory;
    IndexState index;          // as it was read
    const char *repair;        // what was done about that, for the user; or NULL
    bool elsewhere;            // opened for want of a history of the current directory
    bool baseline_pruned;      // history_recall lacked a build that it needed
    VEC(HistoryEntry) entries; // oldest first
    uint32_t last_number;
    uint32_t baseline;                    // every action's last run; 0 if there is none
    uint32_t last_ran, last_ran_baseline; // the last entry that ran anything, and what preceded it
    Reconstruction *reconstruction;       // or NULL
    Indexes added_after; // for each entry without a number, the last number before it
    ShellMarks inherited;
    VEC(Build) timeline; // views of the entries' Builds, with their summaries
    Headlines headlines; // of their only changes
    SecretKey key;       // see redact.h
    bool has_key;
    Secrets numbering;
    int lock;
    Pool pool;
    Arena arena;
} History;

// Others may change the history again.
void history_release(History *history);
void history_close(History *history);

// Brings the timeline and headlines up to date with the entries.
void history_refresh_timeline(History *history);

static inline Timeline history_timeline(const History *history) {
    return (Timeline){history->timeline.items, history->timeline.count};
}

static inline bool history_is_gap(const HistoryEntry *entry) {
    return entry->gap && !entry->unrecorded;
}

// Whether `operand` has the form "@3". @1 is the latest entry.
bool history_is_operand(const char *operand);

// The entry that "@3" names, or with NULL, the latest.
const HistoryEntry *history_find(const History *history, const char *operand, Error *error);

// The 3 of "@3".
static inline size_t history_position(const History *history, const HistoryEntry *entry) {
    return history->entries.items + history->entries.count - entry;
}

// Whether it is the latest that ran anything, so that the outputs are still its own.
bool history_is_last_ran(const History *history, const Build *build);

// Appends the entry's Run.
bool history_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                  Error *error);

// Fills empty `runs` with what explains the entry: partial Runs that hold the last earlier run of
// each action, and then its own.
bool history_recall(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                    Error *error);

// Gives the engine the timeline and the param files, which last until history_close. Unless secrets
// are to be shown, the timeline has numbers for its seals until it is refreshed.
void history_inform(History *history, ExplainOptions *options);

#endif

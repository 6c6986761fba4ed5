// The builds recorded on this machine, one history for each project, under
// $XDG_STATE_HOME/bzwhy/history. archive.h describes the files.
#ifndef BZWHY_HISTORY_HISTORY_H
#define BZWHY_HISTORY_HISTORY_H

#include "bzwhy/cause/explain.h"

// A build that something other than the wrapper saw. Its files are untrusted, and are only read.
typedef struct {
    // The workspace's real path on this machine, or, if it has none here, any stable name that
    // does not begin with "/". Builds of one project are each other's baseline.
    const char *project;
    const char *log;     // an execution log of any format; NULL if nothing ran, or for a gap
    const char *events;  // a build event file, or NULL. Only its Facts are kept.
    const Facts *facts;  // these win over what the files say
    const char *gap;     // why the build was not captured, or NULL
    int64_t wall_millis; // 0 if unknown
} HistoryBuild;

// Safe from any thread or process, and takes about as long as explaining the build. A log that
// cannot be read becomes a gap.
bool history_add(const HistoryBuild *build, Error *error);

// Says that a build is on its way to history_add, so that history_open waits a while for it.
// Returns a descriptor to close when it has been added, or -1.
int history_announce(void);

// Each action counts for its costliest cause alone, so that costs add up.
typedef struct {
    const char *kind, *title;
    Cost cost;
    bool only_tests; // not stored: it is for the verdict that follows the build
} HistoryCause;

// One command. It outlives its log, which goes when room is needed.
typedef struct {
    uint32_t number; // counts up from 1, and is never used again
    const char *job; // its name while it was queued
    Facts facts;
    const char *gap;
    const char *default_base; // the output base, unless a launcher moved it
    uint64_t signature;       // equal for commands that ask for the same work
    int64_t finished;         // milliseconds since 1970
    int64_t wall_millis;
    Cost ran;
    uint32_t cache_hits;
    uint64_t bytes; // 0 if it had no spawns, or they were pruned
    VEC(HistoryCause) causes;
} HistoryEntry;

typedef struct {
    const char *project, *directory;
    bool elsewhere;            // opened for want of a history of the current directory
    bool baseline_pruned;      // history_recall lacked a build that it needed
    VEC(HistoryEntry) entries; // oldest first
    uint32_t last_number;
    uint32_t baseline;                    // every action's last run; 0 if there is none
    uint32_t last_ran, last_ran_baseline; // the last entry that ran anything, and what preceded it
    VEC(uint64_t) inherited;              // see client_env.h
    VEC(Facts) timeline;                  // views of the entries' facts
    int lock;
    Pool pool;
    Arena arena;
} History;

typedef VEC(Run) Runs;

// The new Run is valid until the next is added.
Run *runs_add(Runs *runs, Pool *pool, const char *name);
void runs_close(Runs *runs);

// Opens the history of the current directory, or else the one last added to: inside a workspace,
// only that of a container. With none, it has no entries. It includes every build that has
// finished, and keeps others from changing it until history_release. Close it even if this fails.
bool history_open(History *history, Error *error);
void history_release(History *history);
void history_close(History *history);

// Whether `operand` has the form "@3". @1 is the latest entry.
bool history_is_operand(const char *operand);

// The entry that "@3" names, or with NULL, the last that ran anything.
const HistoryEntry *history_find(const History *history, const char *operand, Error *error);
size_t history_position(const History *history, const HistoryEntry *entry);

// Appends the entry's Run.
bool history_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                  Error *error);

// Fills empty `runs` with what explains the entry: partial Runs that hold the last earlier run of
// each action, and then its own.
bool history_recall(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                    Error *error);

// Gives the engine the timeline and the param files, which last until history_close.
void history_inform(History *history, ExplainOptions *options);

#endif

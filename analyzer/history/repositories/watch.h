// What is kept of one output base's repositories, and the parts that use it.
#ifndef BZWHY_HISTORY_REPOSITORIES_WATCH_H
#define BZWHY_HISTORY_REPOSITORIES_WATCH_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/marker.h"
#include "bzwhy/bazel/pins.h"
#include "bzwhy/history/repositories.h"

// File times come from a coarser clock than ours.
enum { CLOCK_SLACK_MILLIS = 20 };

// Only a variable that a rule may read has its value kept, and that is sealed.
typedef struct {
    Trigger kind;
    const char *name, *value;
    uint64_t digest; // keyed; 0 for a variable that was not set
} Sighting;

typedef VEC(Sighting) Sightings;

// What a command offered to repository rules. Markers do not show all of it.
typedef struct {
    int64_t start_millis, finished_millis;
    const char *bazel_version;
    Sightings variables;
    Pins pins;
} Conditions;

typedef struct {
    const char *name;
    const char *version; // that its own MODULE.bazel gave, or NULL
    int64_t written_millis;
    uint64_t rule;
    Sightings inputs;
    uint32_t conditions; // of the command that fetched it
    bool linked;         // not stored
} Fetched;

// The lists are on the heap, and the strings in the arena or the pool.
typedef struct {
    VEC(Fetched) repositories;
    VEC(Conditions) conditions; // the last is the latest command's
    Strings read_variables;     // that some rule names
    bool complete;              // the latest command left no marker that is not here
} WatchState;

struct RepositoryWatch {
    const char *path;
    WatchMode mode;
    WatchState state;
    bool observed;          // some command was
    Map repository_by_name; // index + 1
    Map is_read;            // by a variable's name
    VEC(Fetched) unseen;    // the markers that the state does not have yet
    Declarations declarations;
    Pins pins; // as the files are now
    Secrets secrets;
    VEC(uint64_t) digests;
    Indexes digest_by_value; // index + 1, by Id
    Pool pool;
    Arena arena;
};

// state.c. A damaged or missing file leaves the state empty.
void watch_state_load(WatchState *state, const char *path, Pool *pool);
void watch_state_save(WatchState *state, const char *path, Pool *pool);
// Drops the conditions that are neither the latest nor any repository's.
void watch_state_trim(WatchState *state);
void watch_state_close(WatchState *state);

// observe.c
void conditions_add_variables(RepositoryWatch *watch, Conditions *conditions, const Build *build,
                              const Variables *client);

// triggers.c
bool conditions_differ(const Conditions *a, const Conditions *b, const char *variable);
// Whether the marker that such a command wrote lists all the variables that the rule read.
bool markers_name_variables(const Conditions *conditions, const char *repository);
// Adds to the Build why `now` was fetched. `earlier` is NULL if none was kept.
void triggers_find(RepositoryWatch *watch, const Fetched *earlier, const Fetched *now,
                   Build *build);

#endif

// Where the wall time of a command went, and how it found its server.
#ifndef BZWHY_MODEL_WALL_H
#define BZWHY_MODEL_WALL_H

#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

// Bazel does several things at once. Each moment counts for one phase, so they add up.
typedef enum {
    PHASE_LOCK,     // waiting for another command in the same output base
    PHASE_STARTUP,  // of the client, and of the server if there was none
    PHASE_FETCH,    // external repositories
    PHASE_ANALYSIS, // with loading
    PHASE_DOWNLOAD, // results from a cache, and asking for them
    PHASE_ACTIONS,
    PHASE_OTHER, // mostly checking which files and actions are up to date
    PHASE_COUNT
} Phase;

// A stretch of a command's time, counted from when it was typed.
typedef struct {
    const char *name;
    int64_t start_millis, millis;
} Span;

// In an arena.
typedef VEC(Span) Spans;

// Why a command had to start a server, and so had no analysis to reuse.
typedef enum {
    RESTART_UNKNOWN,
    RESTART_NONE,      // one was running
    RESTART_NO_SERVER, // none was, and the evidence does not say why
    RESTART_FIRST,     // the output base never had one
    RESTART_NEW_OPTIONS,
    RESTART_NEW_VERSION,
    RESTART_SHUTDOWN, // by `bazel shutdown`
    RESTART_IDLE,
    RESTART_LOW_MEMORY, // it stopped itself while idle
    RESTART_CRASH,      // or it was killed
    RESTART_OUT_OF_MEMORY,
    RESTART_BATCH,
    RESTART_COUNT
} Restart;

// Less than this is lost in what every command takes. Slowness that nothing is to blame for needs
// more before it is worth a word.
enum { NOTICEABLE_MILLIS = 800, SLOW_MILLIS = 2000 };

// The stable names that JSON and the history use.
const char *phase_name(Phase phase);
const char *restart_name(Restart restart); // NULL for RESTART_UNKNOWN
// PHASE_OTHER and RESTART_UNKNOWN for other names.
Phase phase_parse(const char *name);
Restart restart_parse(const char *name);

// The time of one phase in a list of spans that are named after phases.
int64_t phases_millis(const Spans *phases, Phase phase);

// Of PHASE_COUNT times.
int64_t wall_sum(const int64_t *millis_by_phase);

#endif

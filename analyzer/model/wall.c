#include "bzwhy/model/wall.h"

const char *phase_name(Phase phase) {
    static const char *const names[PHASE_COUNT] = {
        [PHASE_LOCK] = "lock",         [PHASE_STARTUP] = "startup",    [PHASE_FETCH] = "fetching",
        [PHASE_ANALYSIS] = "analysis", [PHASE_DOWNLOAD] = "downloads", [PHASE_ACTIONS] = "actions",
        [PHASE_OTHER] = "other",
    };
    return names[phase];
}

const char *restart_name(Restart restart) {
    static const char *const names[RESTART_COUNT] = {
        [RESTART_NONE] = "none",
        [RESTART_NO_SERVER] = "no_server",
        [RESTART_FIRST] = "first",
        [RESTART_NEW_OPTIONS] = "new_options",
        [RESTART_NEW_VERSION] = "new_version",
        [RESTART_SHUTDOWN] = "shutdown",
        [RESTART_IDLE] = "idle",
        [RESTART_LOW_MEMORY] = "low_memory",
        [RESTART_CRASH] = "crash",
        [RESTART_OUT_OF_MEMORY] = "out_of_memory",
        [RESTART_BATCH] = "batch",
    };
    return names[restart];
}

Phase phase_parse(const char *name) {
    Phase phase = 0;
    while (phase < PHASE_OTHER && !strings_equal(name, phase_name(phase)))
        phase++;
    return phase;
}

Restart restart_parse(const char *name) {
    for (Restart restart = 0; restart < RESTART_COUNT; restart++)
        if (strings_equal(name, restart_name(restart)))
            return restart;
    return RESTART_UNKNOWN;
}

int64_t phases_millis(const Spans *phases, Phase phase) {
    int64_t millis = 0;
    vec_each (span, phases)
        millis += phase_parse(span->name) == phase ? span->millis : 0;
    return millis;
}

int64_t wall_sum(const int64_t *millis_by_phase) {
    int64_t sum = 0;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        sum += millis_by_phase[phase];
    return sum;
}

// Where a logged command's time went. A profile, where there is one, knows better.
#include "bzwhy/read/server_log.h"
#include "described_action.h"

// Extends the phases to `end`, counted from `*at`.
static void add_until(Build *build, Phase phase, int64_t *at, int64_t end) {
    if (end <= *at)
        return;
    build_add_phase(build, phase, end - *at);
    *at = end;
}

void logged_command_time(const LoggedCommand *command, int64_t first_action, Build *build) {
    if (build->wall.millis.known)
        return;
    int64_t at = command->typed, end = command->last_heard;
    build->start_seconds = number_of(at / 1000);
    build->wall.start_millis = number_of(at);
    if (!command->ended)
        return;
    build->wall.millis = number_of(end - at);
    build->wall.phases = (Spans){0};
    int64_t analysed = command->analysis_ended ? command->analysis_ended : end;
    if (first_action && first_action < analysed && command->execution_began < analysed)
        analysed = first_action;
    if (command->waited <= command->arrived - at)
        add_until(build, PHASE_LOCK, &at, at + command->waited);
    add_until(build, PHASE_STARTUP, &at, command->arrived);
    add_until(build, PHASE_LOCK, &at, command->began);
    add_until(build, PHASE_OTHER, &at, command->loading_began);
    if (command->loading_began)
        add_until(build, PHASE_ANALYSIS, &at, analysed);
    add_until(build, first_action ? PHASE_ACTIONS : PHASE_OTHER, &at, end);
}

void logged_command_actions(const LoggedCommand *command, Run *run) {
    Text scratch = {0};
    vec_each (action, &command->slowest)
        if (!action->internal)
            described_action_add(run, str(action->message), &scratch)->millis = action->millis;
    text_close(&scratch);
}

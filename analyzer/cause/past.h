// Questions that only a recorded history can answer.
#ifndef BZWHY_CAUSE_PAST_H
#define BZWHY_CAUSE_PAST_H

#include "inquiry.h"

// Whether AFTER is a recorded build, and its timeline is at hand.
bool past_is_known(const Inquiry *inquiry);

// The recorded commands up to and including AFTER.
Timeline past_builds(const Inquiry *inquiry);

// What AFTER's Build and that of `before`, which may be NULL, are known to disagree on.
const BuildChanges *past_changes(Inquiry *inquiry, const Run *before);

// The build in which the action's baseline ran, or NULL. A layer of a baseline knows only its
// latest build, which may not be the spawn's.
const Build *past_baseline(const Inquiry *inquiry, const Action *action);

// Whether it is an earlier build that left AFTER's targets up to date.
bool past_settled_targets(const Inquiry *inquiry, const Build *build);

// The last such build that is the `same` as `then`.
const Build *past_last_success(const Inquiry *inquiry, const Build *then,
                               bool (*same)(const Build *, const Build *));

// The last build since `then` that found AFTER's output base, which `then` used too, emptied.
const Build *past_loss(const Inquiry *inquiry, const Build *then);

// Whether AFTER found the output base as `then` had left it, at least `millis` after that began.
bool past_kept_for(const Inquiry *inquiry, const Build *then, int64_t millis);

// How often builds went from the side of `then` to that of AFTER, or back.
uint32_t past_switches(const Inquiry *inquiry, const Build *then,
                       bool (*same)(const Build *, const Build *));

// Whether the system compiler has the same path and other contents. It is no input of any action,
// so Bazel re-runs nothing for that, and goes on using what the old one built.
bool compiler_was_replaced(const Build *then, const Build *now);
bool spawn_runs_compiler(const Run *run, const Spawn *spawn);
// Its outputs then differ, and so may the files that Bazel wrote after probing it.
bool finding_shows_replacement(const Inquiry *inquiry, const Finding *finding);

#endif

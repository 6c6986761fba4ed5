// What the steps in this folder share.
#ifndef BZWHY_CAUSE_RECALL_H
#define BZWHY_CAUSE_RECALL_H

#include "../describe.h"
#include "bzwhy/model/timeline.h"

// Whether AFTER is a recorded build, and its timeline is at hand.
bool recall_applies(const Inquiry *inquiry);
Timeline recall_timeline(const Inquiry *inquiry);

// The facts of the run that the scope's first spawn is compared with, or NULL.
const Facts *recall_baseline(const Scope *scope);

// Whether the spawns ran with nothing changed, and had not failed before.
bool recall_is_unchanged(const Scope *scope);

// The last build before AFTER that left its targets up to date, under the options of `then`.
const Facts *recall_last_success(const Inquiry *inquiry, const Facts *then);

// "@2"
const char *recall_position(Inquiry *inquiry, const Facts *facts);
// "`bazel run //app` (@2)"
const char *recall_name(Inquiry *inquiry, const Facts *facts);

// Removes the details that begin with `start`.
void recall_drop_detail(const Scope *scope, const char *start);

// These make causes of their own.
void recall_lost_outputs(Inquiry *inquiry);
void recall_compiler(Inquiry *inquiry);

// These sharpen one, if they know more of it.
void recall_param_file(const Scope *scope);
void recall_repeated_option(const Scope *scope);
void recall_upload(const Scope *scope);
void recall_overwriting(const Scope *scope);
void recall_first_run(const Scope *scope);
void recall_interruption(const Scope *scope);
void recall_carried_over(const Scope *scope);
void recall_bypass(const Scope *scope);

#endif

// What the steps in this folder share.
#ifndef BZWHY_CAUSE_RECALL_H
#define BZWHY_CAUSE_RECALL_H

#include "../describe.h"
#include "bzwhy/timeline.h"

Timeline recall_timeline(const Inquiry *inquiry);

// The facts of the run that the scope's first spawn is compared with, or NULL.
const Facts *recall_baseline(const Scope *scope);

// "`bazel run //app` (@2)"
const char *recall_name(Inquiry *inquiry, const Facts *facts);

// Puts the last detail first.
void recall_lead_with_last(const Scope *scope);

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

#endif

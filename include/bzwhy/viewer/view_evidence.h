// What `bzwhy show` prints for evidence other than logs. Each appends to `out`.
#ifndef BZWHY_VIEWER_VIEW_EVIDENCE_H
#define BZWHY_VIEWER_VIEW_EVIDENCE_H

#include "bzwhy/read/action_cache.h"
#include "bzwhy/read/entry.h"
#include "bzwhy/viewer/viewer.h"

// Who ran which Bazel, and each option with its source. Mask the Run first.
void view_build(const Run *run, const ViewOptions *options, Text *out);

// A count for each configuration. With `all`, or a `pattern` that is part of their paths, the
// entries themselves.
void view_action_cache(const ActionCache *cache, const char *name, const char *pattern,
                       const ViewOptions *options, Text *out);

// Every message that `entry` has.
void view_entry(Entry entry, bool show_secrets, const ViewOptions *options, Text *out);

#endif

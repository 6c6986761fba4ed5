// The engine: why did the last of these Runs do the work it did?
#ifndef BZWHY_CAUSE_EXPLAIN_H
#define BZWHY_CAUSE_EXPLAIN_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/secrets.h"
#include "bzwhy/model/explanation.h"

// Where the bytes behind a digest may be found: a cache, or the files that history kept.
typedef struct {
    // Appends at most `limit` bytes. False if the digest is unknown.
    bool (*load)(void *context, Str digest, size_t limit, Text *bytes);
    void *context;
} Contents;

// Where the spawns of a build in the timeline may be found.
typedef struct {
    // Appends its Run. False if it is no longer kept.
    bool (*load)(void *context, uint32_t number, Pool *pool, Runs *runs);
    void *context;
} Recall;

typedef struct {
    const char *target; // explain only the actions that match this label or output pattern
    bool show_secrets;
    Secrets *secrets;  // optional: a numbering that the timeline was masked with
    bool detailed;     // also lay the actions out in time, and compare their arguments in place
    Contents contents; // optional
    // From a history. The earlier Runs are then not builds in order of time, but layers that
    // together hold each action's last run.
    Timeline timeline;
    Recall recall; // optional
    // Optional, for builds of this machine. The second is that of the last Run, if no build has
    // used it since; it knows which headers each compile read.
    FindCommits *find_commits;
    const char *output_base;
} ExplainOptions;

// `runs` are oldest first, on one pool, and must outlive the explanation. Their secrets are masked
// in place before anything is compared, so no later step can print one. On failure there is
// nothing to close.
bool explain(Run *runs, size_t count, const ExplainOptions *options, Explanation *explanation,
             Error *error);
void explanation_close(Explanation *explanation);

#endif

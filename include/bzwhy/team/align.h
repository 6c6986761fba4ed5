// Explains a build by those that another machine published, and decides which side must change.
#ifndef BZWHY_TEAM_ALIGN_H
#define BZWHY_TEAM_ALIGN_H

#include "bzwhy/cause/explain.h"
#include "bzwhy/team/closest.h"

// As explain(), for Runs whose secrets were withheld.
bool align_explain(Run *runs, size_t count, ExplainOptions options, Explanation *explanation,
                   Error *error);

// Whether the cause is a change to the sources or to what they declare.
static inline bool cause_is_own_work(CauseKind kind) {
    return kind == CAUSE_SOURCE || kind == CAUSE_DEPENDENCY || kind == CAUSE_REPOSITORY;
}

// `theirs` are all the builds under that name, oldest first. The result lives in the explanation's
// arena.
Alignments align(Explanation *explanation, const Closest *closest, const Abstracts *theirs);

#endif

// What the parts of groups_fold share.
#ifndef BZWHY_CAUSE_FOLD_H
#define BZWHY_CAUSE_FOLD_H

#include "inquiry.h"

// For each group, the groups that all of its spawns have too: directly, or from upstream as well.
typedef struct {
    uint64_t beside[MOST_GROUPS], behind[MOST_GROUPS];
} Company;

static inline bool all_findings(const Inquiry *inquiry, const Group *group,
                                bool (*holds)(const Inquiry *, const Finding *)) {
    vec_each (finding, &group->findings)
        if (!holds(inquiry, *finding))
            return false;
    return true;
}

static inline bool came_or_went(const Inquiry *inquiry, const Finding *finding) {
    (void)inquiry;
    return CAME_OR_WENT(&finding->what);
}

// fold_options.c. Also fills the groups' `option` and `transition`. False if it folded nothing.
bool fold_options(Inquiry *inquiry, const Company *company);

#endif

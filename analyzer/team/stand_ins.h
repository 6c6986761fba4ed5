// Replaces the digests that a secret may have gone into; see team/withhold.h.
#ifndef BZWHY_TEAM_STAND_INS_H
#define BZWHY_TEAM_STAND_INS_H

#include "bzwhy/model/run.h"

// `has_secret` has an element for each spawn. The Run is masked already.
void stand_ins_apply(Run *run, const Indexes *has_secret);

#endif

// Decides which of a build's work a team could have been spared.
#ifndef BZWHY_TEAM_PRICE_H
#define BZWHY_TEAM_PRICE_H

#include "bzwhy/team/closest.h"

// Compares `run` with the closest earlier of `others`, and gives its Abstract the baselines and
// causes.
void price_build(Abstract *abstract, Run *run, const Abstracts *others, BuildSource source,
                 Strings ancestors, Arena *arena);

#endif

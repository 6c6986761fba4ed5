// Turns a Run into what may leave the machine. Builds are compared only in this form.
//
// Every secret becomes the same placeholder, so not even its length, or that it changed, is left.
// An action's key, and the digest of a file that it wrote, would confirm a guess at a secret that
// it was given. So such an action loses its key, and its outputs get digests that are made from its
// masked command and inputs: these still change when anything but the secret does.
#ifndef BZWHY_TEAM_WITHHOLD_H
#define BZWHY_TEAM_WITHHOLD_H

#include "bzwhy/model/run.h"

// It also drops the facts that only this machine's history needs, and cuts files' digests to 64
// bits, which saves most of a part's size.
void withhold_secrets(Run *run);

// Whether the command or variables of a spawn had a secret.
bool withheld_from(const Run *run, const Spawn *spawn);

#endif

// Replaces the secrets in Runs, in place, before anything else looks at them. What never reaches
// the engine cannot leak through any viewer.
#ifndef BZWHY_MODEL_MASK_H
#define BZWHY_MODEL_MASK_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/model/run.h"

// Covers arguments, variables, platform properties, facts and options. The Runs share a pool.
void mask_runs(Run *runs, size_t count, Secrets *secrets);

#endif

// The system files for which our own cache refused a build's results.
#ifndef BZWHY_READ_REFUSALS_H
#define BZWHY_READ_REFUSALS_H

#include "bzwhy/model/run.h"
#include "bzwhy/store/store.h"

// Sets the `system_files` of the Run's spawns.
void refusals_read(Store *store, Str prefix, Run *run);

#endif

// A history's note of the workspace's BUILD, .bzl and module files. Without it, any of them that
// was written since a build is taken to have changed.
#ifndef BZWHY_RECORD_DEFINITIONS_FILE_H
#define BZWHY_RECORD_DEFINITIONS_FILE_H

#include "bzwhy/history/archive.h"
#include "bzwhy/predict/definitions.h"

// The files as they are now. The pool holds their strings.
void definitions_load(History *history, const char *workspace, Pool *pool,
                      Definitions *definitions);

// Notes them as a build starts.
void definitions_note(History *history, const char *workspace);

#endif

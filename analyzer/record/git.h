// The commit and branch of a checkout, read from its files: starting git costs more than all the
// rest of recording, and would run whatever the repository's configuration names.
#ifndef BZWHY_RECORD_GIT_H
#define BZWHY_RECORD_GIT_H

#include "bzwhy/model/build.h"

// Sets what it can of the commit and the branch.
void git_describe(const char *directory, Build *build);

#endif

// Actions of which the evidence has only Bazel's message, such as "Compiling app/main.c".
#ifndef BZWHY_READ_DESCRIBED_ACTION_H
#define BZWHY_READ_DESCRIBED_ACTION_H

#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

// Whether it is something that Bazel does itself, without a spawn.
bool described_action_is_internal(Str description);

// Adds a spawn whose one output is the description, with what mnemonic and label that shows.
Spawn *described_action_add(Run *run, Str description, Text *scratch);

#endif

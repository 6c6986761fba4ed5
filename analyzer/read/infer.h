// Caches name an action only by its outputs. Bazel's conventions for output paths give away a
// little more: which target a compile or test belongs to, and what some actions read.
#ifndef BZWHY_READ_INFER_H
#define BZWHY_READ_INFER_H

#include "bzwhy/model/run.h"

// Fills in the labels, mnemonics and inputs that the outputs and arguments of the spawns imply.
// Inputs that a spawn already has are kept.
void infer_spawns(Run *run);

// The same for misses and their baselines. An input is inferred only if `after` wrote it, since it
// would otherwise be missing from that side alone, and look removed.
void infer_pair(Run *before, Run *after);

// "bin/app/app" from "bazel-out/k8-opt/bin/app/app". Other paths are returned whole.
Str infer_without_configuration(Str path);

#endif

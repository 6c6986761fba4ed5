// Every action's last run. Those runs scatter over hundreds of logs of up to 105 MB each, so each
// new one is folded into a baseline, and explaining a build reads only that.
//
// A baseline is a few layers, oldest first. Each is a Run of the actions that last ran under one
// set of facts: options, Bazel version, compiler, user, output base. The engine therefore sees the
// right facts for each action, and needs no notion of history.
#ifndef BZWHY_HISTORY_BASELINE_H
#define BZWHY_HISTORY_BASELINE_H

#include "bzwhy/history/archive.h"

// Appends the layers of baseline `number`; 0 has none.
bool baseline_load(History *history, uint32_t number, Pool *pool, Runs *layers, Error *error);

// Fills `folded` with `layers` as they stand after `run`.
void baseline_fold(History *history, const Run *layers, size_t count, const Run *run, Runs *folded);

// For a project's first build: the layers of another that has much the same sources, such as
// another checkout, if there is one.
void baseline_borrow(History *history, const Run *run, Runs *layers);

// Appends a layer with the facts of `like`, and no spawns yet.
Run *baseline_start_layer(Runs *layers, const Run *like, const char *name);

// Gives loaded layers the names that the user knows their runs by.
void baseline_name_layers(const History *history, Runs *layers);

// Puts last the layers of the output base in `facts`: it is their results that a build there finds.
// Before them come the same user's others.
void baseline_order_layers(const Build *build, Runs *layers);

#endif

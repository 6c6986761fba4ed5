// Copies spawns from any number of Runs into one, with just the files and sets they reach. What
// is equal is stored once, so that many builds of one project take little more room than one.
#ifndef BZWHY_HISTORY_RUN_COPY_H
#define BZWHY_HISTORY_RUN_COPY_H

#include "bzwhy/base/map.h"
#include "bzwhy/model/run.h"

typedef struct {
    Run *to;
    Map files, sets, trees; // from a hash of the contents to the index in `to`, plus one
    Map symlinks;
} RunCopy;

// Everything but the name and the tables. What `to` knows of its Build stays.
void run_copy_facts(Run *to, const Run *from);

// Makes what `to` holds already available to the copies.
void run_copy_reuse(RunCopy *copy);

// Copies the spawns whose entry in `wanted` is true, or all if that is NULL. The Runs share a
// pool. Of two symlinks at one path the first stays, so copy the newest Run first.
void run_copy_spawns(RunCopy *copy, const Run *from, const bool *wanted);
void run_copy_close(RunCopy *copy);

#endif

// Chooses the published builds that another is compared with.
#ifndef BZWHY_TEAM_CLOSEST_H
#define BZWHY_TEAM_CLOSEST_H

#include "bzwhy/base/error.h"
#include "bzwhy/model/alignment.h"
#include "bzwhy/model/run.h"

typedef struct {
    // Fills `run`, which is fresh from run_init.
    bool (*load)(void *context, const Abstract *abstract, Run *run, Error *error);
    void *context;
} BuildSource;

typedef struct {
    const Abstracts *abstracts;
    BuildSource source;
    const Abstract *own; // of `run`
    const Run *run;
    Strings ancestors; // of its commit, the nearest first; may be empty
    // To price it among the team's builds: only earlier ones count, and those of the same job come
    // first, since two jobs are meant to differ.
    bool among_peers;
} ClosestRequest;

typedef struct {
    VEC(const Abstract *) abstracts; // the closest last
    Kinship kinship;                 // of that one
} Closest;

// The closest is of the same commit, else of the nearest ancestor, else has the most sources in
// common. A log holds only what its build needed, so further ones are taken until they have all the
// actions that `run` missed. Fills empty `runs` like `closest`. False if none could be loaded.
bool closest_load(const ClosestRequest *request, Closest *closest, Runs *runs, Error *error);

// What reports call the build: "ci 3f2a9c1e".
const char *closest_name(const Abstract *abstract, Arena *arena);

#endif

// Compares a build with the closest of those that were published under one name.
#ifndef BZWHY_TEAM_AGAINST_H
#define BZWHY_TEAM_AGAINST_H

#include "bzwhy/team/align.h"
#include "bzwhy/team/client.h"

typedef struct {
    Client *client;
    Abstracts listed;
    Closest closest;
    Runs runs; // the closest last
    bool explained;
    Explanation explanation;
    Alignments alignments;
} Against;

// With `name` NULL it takes any that upload their results. Close it either way.
bool against_list(Against *against, Client *client, const char *name, Error *error);

// Fills `runs` with the builds closest to `run`, whose secrets it withholds.
bool against_load(Against *against, Run *run, Strings ancestors, Error *error);

// Does that, and explains `run`, which is borrowed.
bool against_explain(Against *against, Run *run, Strings ancestors, ExplainOptions options,
                     Error *error);
void against_close(Against *against);

#endif

// Finds the team's server, and how to sign in to it, as Bazel would find its cache.
#ifndef BZWHY_RECORD_TEAM_SERVER_H
#define BZWHY_RECORD_TEAM_SERVER_H

#include "bzwhy/team/client.h"

// It is $BZWHY_SERVER, or else the --remote_cache among `options`, or else that of `bazel build` in
// the current directory. `options` may be NULL, and may have their secrets masked.
bool team_server_find(const Options *options, TeamServer *server, Arena *arena, Error *error);
// The same, from the system's and the user's rc files alone.
bool team_server_find_at_home(TeamServer *server, Arena *arena, Error *error);

// The ancestors of the build's commit, the nearest first, as far as git knows them.
Strings team_find_ancestors(const Build *build, Arena *arena);

#endif

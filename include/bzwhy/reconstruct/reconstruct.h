// Builds that nobody recorded, worked out from what Bazel leaves in its output base:
//
//     the server's log      every command, and the sources that it found changed
//     the action cache      every output, and the headers that each compile read
//     the outputs' times    which command last wrote each
//     the profile           how long actions took, and which were cache hits
//
// The workspace's own file times and git fill in where the log lists too little. Nothing is written
// or locked, and no Bazel is started.
//
// The result is Runs like any others. Their digests are stand-ins, which differ where an option, a
// variable or an edited file is taken to reach the action; LACKS_DIGESTS tells the engine so.
#ifndef BZWHY_RECONSTRUCT_RECONSTRUCT_H
#define BZWHY_RECONSTRUCT_RECONSTRUCT_H

#include "bzwhy/read/server_log.h"

typedef struct Reconstruction Reconstruction;

// `output_base` may be a copy, whole or of its logs alone. NULL if no build is logged there.
Reconstruction *reconstruction_open(const char *output_base);
// Takes NULL too.
void reconstruction_close(Reconstruction *all);

// The commands that build or clean, oldest first. The caller gives their Builds ascending numbers.
size_t reconstruction_count(const Reconstruction *all);
LoggedCommand *reconstruction_command(const Reconstruction *all, size_t index);

// NULL unless it is on this machine.
const char *reconstruction_workspace(const Reconstruction *all);

bool reconstruction_is_running(const Reconstruction *all, size_t index);

// Whether a command has begun that the server has not yet written to its log.
bool reconstruction_is_behind(const Reconstruction *all);

// Roughly what that build ran, without reading its profile.
Cost reconstruction_estimate(Reconstruction *all, size_t index);

// Appends a Run of what that build ran, as far as that can still be told. `recorded` is its
// execution log on the same pool, or NULL.
void reconstruction_load(Reconstruction *all, size_t index, const Run *recorded, Pool *pool,
                         Runs *runs);

// Fills empty `runs` with the builds that last ran its actions, and then its own. Unless it is
// `thorough`, git is not asked which files changed.
void reconstruction_recall(Reconstruction *all, size_t index, const Run *recorded, bool thorough,
                           Pool *pool, Runs *runs);

#endif

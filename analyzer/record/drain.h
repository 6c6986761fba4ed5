// The process that takes in the log that we ask for. It has a session of its own, since Bazel's
// server goes on when its client is stopped or killed.
//
// The flat logs of Bazel 7.0 and older reach several GB, and those versions fail the build if the
// disk fills up. So Bazel writes to a named pipe, and the drain compresses what arrives, or
// discards it when it cannot be stored. A compact log is a PrivateLog, which the drain serves.
#ifndef BZWHY_RECORD_DRAIN_H
#define BZWHY_RECORD_DRAIN_H

#include <sys/types.h>

#include "bzwhy/bazel/private_log.h"

typedef enum { DRAIN_LOST, DRAIN_NO_ROOM, DRAIN_UNUSED, DRAIN_STORED } DrainResult;

typedef struct {
    const char *offered, *kept;
    pid_t process; // a child of the one that started it
    int channel;   // readable once there is a result; -1 if there is no drain
    int far_end;   // of the channel, and
    int pipe;      // the pipe's reading end or -1: both kept for a successor
    bool is_private;
} Drain;

#define NO_DRAIN ((Drain){.channel = -1, .far_end = -1, .pipe = -1})

// Stores at `kept` what Bazel writes to `offered`. Close it either way.
bool drain_start(Drain *drain, bool compact, const char *offered, const char *kept, Error *error);
void drain_close(Drain *drain);

// Leaves it to another process to revive.
void drain_disown(Drain *drain);
// Replaces a process that was killed, so that Bazel notices nothing. Call it on SIGCHLD.
void drain_revive(Drain *drain);

// Waits for the rest of the log, if Bazel ever opened it. Any process may ask, and again.
DrainResult drain_finish(Drain *drain);
// Why the log was lost, or NULL.
const char *drain_loss(DrainResult result);

// Reads `fd` to its end into a file at `path`, compressing it unless it is already.
bool drain_store(int fd, const char *path);

#endif

// What the wrapper needs of processes.
#ifndef BZWHY_RECORD_PROCESS_H
#define BZWHY_RECORD_PROCESS_H

#include <sys/types.h>

#include "bzwhy/base/command.h"

// Like fork, but the new process has every signal blocked.
pid_t process_fork_blocked(void);

// Closes every descriptor but those in `kept`, pointing the standard three at /dev/null instead.
// Whoever waits for the end of our output then does not wait for this process.
void process_keep_only(const int *kept, size_t count);

// Tells when a file has been written and closed.
typedef struct {
    int fd; // to poll; -1 where the system cannot do it
    const char *name;
} Watch;

Watch watch_open(const char *path);
void watch_close(Watch *watch);

#endif

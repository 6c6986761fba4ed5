// What the wrapper needs of processes.
#ifndef BZWHY_RECORD_PROCESS_H
#define BZWHY_RECORD_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

// Like fork, but the new process is no child of this one, so a program that later takes over this
// one finds no strange child. It has every signal blocked. Returns 0 there, 1 here, or -1.
int process_fork_orphan(void);

// Closes every descriptor but those in `kept`, pointing the standard three at /dev/null instead.
// Whoever waits for the end of our output then does not wait for this process.
void process_keep_only(const int *kept, size_t count);

// Tells when this process has ended, or a file has been written and closed.
typedef struct {
    int ended, written; // descriptors to poll
    const char *name;
} Watch;

// `path` may be NULL. False where the system cannot do it.
bool watch_open(Watch *watch, const char *path);
void watch_close(Watch *watch);

#endif

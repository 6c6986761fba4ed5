// Telling one build from the next, which no request does. Bazel keeps its connections for as long
// as a command runs, so a build is a stretch in which one address stays connected for one prefix.
#ifndef BZWHY_SERVE_BUILDS_H
#define BZWHY_SERVE_BUILDS_H

#include <pthread.h>
#include <stdint.h>

typedef struct {
    int64_t started, left; // microseconds since 1970
    uint32_t connections;
} ClientBuild;

// Clients whose hashes collide share a ClientBuild, which at worst makes it seem to start early.
typedef struct {
    pthread_mutex_t lock;
    ClientBuild table[1024];
} Builds;

ClientBuild *builds_join(Builds *builds, uint64_t space, const char *peer);
// `build` may be NULL.
void builds_leave(Builds *builds, ClientBuild *build);

#endif

#include "builds.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/store/store.h"

// Less than Bazel takes from one command to the next, and more than a reconnection does.
enum { PAUSE_MICROS = 100000 };

ClientBuild *builds_join(Builds *builds, uint64_t space, const char *peer) {
    ClientBuild *build =
        &builds->table[hash_pair(space, hash_str(str(peer))) % COUNT_OF(builds->table)];
    int64_t now = units_now_micros();
    pthread_mutex_lock(&builds->lock);
    if (build->connections++ == 0 && now - build->left > PAUSE_MICROS)
        build->started = now;
    pthread_mutex_unlock(&builds->lock);
    return build;
}

void builds_leave(Builds *builds, ClientBuild *build) {
    if (!build)
        return;
    pthread_mutex_lock(&builds->lock);
    build->connections--;
    build->left = units_now_micros();
    pthread_mutex_unlock(&builds->lock);
}

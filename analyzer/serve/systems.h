// The systems whose files the server can see: this machine's, and those of attached containers.
#ifndef BZWHY_SERVE_SYSTEMS_H
#define BZWHY_SERVE_SYSTEMS_H

#include "bzwhy/system/system.h"

typedef struct Systems Systems;

// `directory` and `max_size` are the store's.
Systems *systems_open(const char *directory, uint64_t max_size);
void systems_close(Systems *systems);

System *systems_local(Systems *systems);

// The system of the container with this `name`, which lasts at least until it is released. For the
// rest, see system_open_remote.
System *systems_hold(Systems *systems, Str name, Str scope, Str machine);
// `system` may be NULL.
void systems_release(Systems *systems, const System *system);

#endif

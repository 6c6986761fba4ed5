// Adds up a team's builds. Each was explained when it was published, so this only sums.
#ifndef BZWHY_TEAM_FLEET_H
#define BZWHY_TEAM_FLEET_H

#include <jansson.h>

#include "bzwhy/base/error.h"
#include "bzwhy/model/fleet.h"

// `abstracts` are oldest first. Those that finished before `since` are left out.
void fleet_init(Fleet *fleet, const Abstracts *abstracts, int64_t since, CacheUse cache);
void fleet_close(Fleet *fleet);

// Explains each log, or folder of one build's files, that is in `directory` or in a folder of it
// that is named after a machine. `skipped` gains a sentence for each that cannot be read.
bool fleet_read_logs(const char *directory, Abstracts *abstracts, Strings *skipped, Error *error);

// What a server tells of itself.
json_t *cache_use_json(const CacheUse *use);
CacheUse cache_use_read(const json_t *object, Arena *arena);

#endif

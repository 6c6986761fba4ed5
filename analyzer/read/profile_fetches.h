// Adds up a profile's events for each repository.
#ifndef BZWHY_READ_PROFILE_FETCHES_H
#define BZWHY_READ_PROFILE_FETCHES_H

#include "bzwhy/base/pool.h"
#include "profile_phases.h"

typedef struct {
    Pool names;
    VEC(struct FetchedRepository) by_name;
} FetchTable;

void fetch_table_init(FetchTable *table);
void fetch_table_close(FetchTable *table);

// `is_rule` if the repository's rule ran. Other events may only have found it up to date.
void fetch_table_add(FetchTable *table, Str event_name, Interval interval, bool is_rule);

// Sets `build->wall.fetches`, for a command that was typed at `start`.
void fetch_table_list(const FetchTable *table, int64_t start, Build *build);

#endif

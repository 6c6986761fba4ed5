// Codes spawns as edits of earlier ones: most differ in their times alone, or in one argument.
#ifndef BZWHY_TEAM_SPAWN_EDITS_H
#define BZWHY_TEAM_SPAWN_EDITS_H

#include "bzwhy/base/map.h"
#include "bzwhy/history/snapshot.h"

typedef struct {
    VEC(Spawn) models;
    Map model_by_outputs; // its index plus one
    int64_t origin;       // of start times
    uint64_t words;       // in the spawns' lists
    uint64_t new_words;   // those that took memory
} SpawnEdits;

// Takes the Run's spawns away, as the models.
void spawn_edits_init(SpawnEdits *edits, Run *run);
void spawn_edits_close(SpawnEdits *edits);

// Writes or reads the spawns of the snapshot's Run. It fails if they have more than `most_words`.
void spawn_edits_code(SpawnEdits *edits, Snapshot *snapshot, uint64_t most_words);

uint64_t spawn_count_words(const Spawn *spawn);

#endif

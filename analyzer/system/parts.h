// What is known of a system's parts, for the thread that has entered it.
#ifndef BZWHY_SYSTEM_PARTS_H
#define BZWHY_SYSTEM_PARTS_H

#include "bzwhy/base/map.h"
#include "bzwhy/base/pool.h"
#include "bzwhy/system/differences.h"
#include "bzwhy/system/survey.h"
#include "bzwhy/system/system.h"

typedef struct {
    bool is_known, is_saved;
    uint64_t hash;     // of its files' paths and contents; 0 if it has none
    Str listing;       // SurveyFiles, each with the hash of its content for a version
    SurveyFile newest; // the one that changed last
} Part;

typedef struct {
    SystemNotes *notes;
    uint64_t scope, machine;
    // Replaces the contents of `answer`.
    bool (*ask)(void *context, Str question, Text *answer);
    void *context;

    Pool names;
    VEC(Part) by_name;
    VEC(FileDifferences) comparisons; // of a part with an earlier hash of it
    Map comparison_by_hash;
    size_t listed_bytes;
    Arena arena;
} Parts;

Parts *system_parts(System *system);

void parts_forget(Parts *parts);
void parts_close(Parts *parts);

// The Id of a part, which parts_look_at can then make known.
Id parts_name(Parts *parts, Str name);
// Asks about all that are not known yet. False if the system does not answer.
bool parts_look_at(Parts *parts, const Indexes *ids);

// Keeps a part's listing, for when it differs.
void parts_save(Parts *parts, Id id);
bool parts_load_listing(const Parts *parts, uint64_t hash, Text *listing);

#endif

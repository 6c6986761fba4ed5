// The sources that cost most to touch: what an edit to each re-runs at the most, times how often it
// is edited.
#ifndef BZWHY_PREDICT_HOTSPOTS_H
#define BZWHY_PREDICT_HOTSPOTS_H

#include "bzwhy/predict/predict.h"

typedef struct {
    bool known;
    uint32_t commits;
    Map by_path; // by its hash_str
} EditCounts;

typedef struct {
    const char *target;
    Cost beyond; // what the edit reaches by way of it, at the least
} HotspotStep;

typedef struct {
    const char *path;
    Cost cost; // of one edit
    uint32_t edits;
    VEC(HotspotStep) chain; // the way by which it spreads furthest; only the first files have it
} Hotspot;

// It points into the Runs. Its lists live in its arena.
typedef struct {
    VEC(Hotspot) files;        // costliest first
    Cost all;                  // the actions that the targets need
    bool timed;                // else only the counts mean anything
    uint32_t unknown_compiles; // that count for every header that they declare
    Arena arena;
} Hotspots;

// The request's Build has the targets; it needs no command line. `output_base` may be NULL.
// `await_edits` is called once the files are priced, so that git can work meanwhile.
void hotspots_find(const PredictRequest *request, const char *output_base,
                   const EditCounts *(*await_edits)(void *context), void *context,
                   Hotspots *hotspots);
void hotspots_close(Hotspots *hotspots);

#endif

// Hotspots in words.
#ifndef BZWHY_VIEWER_HOTSPOTS_H
#define BZWHY_VIEWER_HOTSPOTS_H

#include "bzwhy/predict/hotspots.h"
#include "bzwhy/viewer/viewer.h"

// It owns its strings, which are users' text with secrets masked.
typedef struct {
    VEC(Hotspot) files;
    Cost all;
    bool timed;
    bool knows_edits;
    uint32_t commits; // that edited a file
    const char *verdict;
    Strings notes;
    Arena arena;
} HotspotsReport;

void hotspots_report_init(HotspotsReport *report, const Hotspots *hotspots, const EditCounts *edits,
                          const char *since);
void hotspots_report_close(HotspotsReport *report);

// Each appends to `out`. The page has a treemap, and needs no other file.
void view_hotspots(const HotspotsReport *report, const ViewOptions *options, Text *out);
void view_hotspots_page(const HotspotsReport *report, Text *out);

#endif

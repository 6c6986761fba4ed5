// Ranks the files of the current workspace, from its history or from logs.
#ifndef BZWHY_RECORD_HOTSPOTS_H
#define BZWHY_RECORD_HOTSPOTS_H

#include "bzwhy/base/error.h"
#include "bzwhy/viewer/hotspots.h"

typedef struct {
    Strings targets;   // patterns; none means all
    const char *since; // a date as git takes it, or NULL
    const Runs *logs;  // oldest first, in place of the history; or NULL
} HotspotsQuestion;

// Close the report either way.
bool hotspots_for_workspace(const HotspotsQuestion *question, HotspotsReport *report, Error *error);

#endif

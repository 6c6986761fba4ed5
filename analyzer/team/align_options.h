// Which options each side must add or remove. This machine follows the other where it can, since
// that gives hits at once; the other side's results would all have to be built again.
#ifndef BZWHY_TEAM_ALIGN_OPTIONS_H
#define BZWHY_TEAM_ALIGN_OPTIONS_H

#include "bzwhy/model/alignment.h"
#include "bzwhy/model/diagnosis.h"

typedef struct {
    const Build *here, *there;
    const Diagnosis *diagnosis;
    bool varies; // between the other side's own builds
    Alignment *alignment;
    Strings settled; // the texts of the options that some diagnosis has dealt with
    Arena *arena;
} Sides;

void align_add_line(Sides *sides, Side side, const char *option);

// These return false if there are no such options.
bool align_tied_options(Sides *sides);
// Gives the `loose` side the options with which the other fixes its PATH.
bool align_environment_options(Sides *sides, Side loose);

void align_remaining_options(Sides *sides);

#endif

// What each action that ran is compared with, and what is taken to differ.
#ifndef BZWHY_RECONSTRUCT_BASELINES_H
#define BZWHY_RECONSTRUCT_BASELINES_H

#include "earlier.h"

#define STABLE_STATUS "bazel-out/stable-status.txt"

// Some of the edits, which are sorted by path.
typedef struct {
    uint32_t first, end;
} EditRange;

typedef struct {
    const Earlier *earlier; // NULL if the action is taken to be new
    unsigned differences;
    List edits;         // that it is known to read
    EditRange suspects; // that it may read; those that inputs_is_suspect() allows
    uint32_t upstream;  // a spawn whose output it reads, or NONE
    bool stamped;
    bool unexplained; // then something that it reads has probably changed
    bool guessed;
} Baseline;

typedef struct {
    Reconstruction *all;
    size_t build;
    Run *run;
    Works works;
    Earliers earliers;
    Edits edits;
    bool *is_compiled; // for each edit: whether it is the one source of a compile
    List *reads;       // for each spawn: the edits that it is known to read
    uint32_t
        *producers; // for each spawn: the last that is known to have written its input, or NONE
    Baseline *baselines;
    Arena arena;
} Comparing;

// inputs.c. Fills `is_compiled`, `reads` and `producers`.
void inputs_find(Comparing *comparing);
bool inputs_lists_headers(const Comparing *comparing, uint32_t spawn);
// The edits below a folder.
EditRange inputs_below(const Comparing *comparing, Str folder);
// Whether an edit since `earlier` can be an input that nothing shows.
bool inputs_is_suspect(const Comparing *comparing, uint32_t edit, const Earlier *earlier,
                       bool only_build_files);

// baselines.c
void baselines_choose(Comparing *comparing);

#endif

// What each action that ran is compared with, and what is taken to differ.
#ifndef BZWHY_RECONSTRUCT_BASELINES_H
#define BZWHY_RECONSTRUCT_BASELINES_H

#include "bzwhy/base/hash.h"
#include "declared.h"
#include "earlier.h"

// Some of the edits, which are sorted by path.
typedef struct {
    uint32_t first, end;
} EditRange;

typedef enum { ANY_FILES = 0, ONLY_BUILD_FILES, ONLY_SOURCES } SuspectKinds;

// The edits in the range that are of those kinds, and came after the build.
typedef struct {
    EditRange range;
    SuspectKinds kinds;
    uint32_t since;
} Suspects;

// What one spawn is known to read. The spawns are the last to have written such an input, or NONE.
typedef struct {
    List edits;
    uint32_t producer;        // as the action cache shows
    uint32_t quoted_producer; // as its BUILD file does
    uint32_t extension;       // the edit of the .bzl file that defines its rule, or NONE
    Strings quoted;           // see Declared
    bool is_stamped;
} Reads;

typedef struct {
    const Earlier *earlier; // NULL if the action is taken to be new
    unsigned differences;
    List edits;        // that it is known to read
    Suspects suspects; // that it may read
    Id moved_from;     // its output, if that was in another folder of bazel-out
    uint32_t upstream; // a spawn whose output it reads, or NONE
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
    Reads *reads;      // for each spawn
    BuildFiles build_files;
    Map suspicion_by_key;
    Baseline *baselines;
    Arena arena;
} Comparing;

// inputs.c. Fills `is_compiled` and `reads`.
void inputs_find(Comparing *comparing);
bool inputs_lists_headers(const Comparing *comparing, uint32_t spawn);
// The edits below a folder.
EditRange inputs_below(const Comparing *comparing, Str folder);
// NONE if the file was not edited.
uint32_t inputs_find_edit(const Comparing *comparing, const char *path);
uint32_t inputs_find_build_file(const Comparing *comparing, Str package);

// suspects.c. Gives the baseline those below a folder, unless there are none.
bool suspects_add(Comparing *comparing, Str folder, SuspectKinds kinds, Baseline *baseline);
// For an edit in their range.
bool suspects_include(const Comparing *comparing, Suspects suspects, uint32_t edit);

static inline uint64_t suspects_key(Suspects suspects) {
    return hash_pair(map_pair(suspects.range.first, suspects.range.end),
                     map_pair(suspects.since, suspects.kinds));
}

// moves.c. Where that build had the spawn's output, if in another folder of bazel-out; or 0.
Id moves_find_old_place(const Comparing *comparing, uint32_t spawn, const Earlier *earlier);

// baselines.c
void baselines_choose(Comparing *comparing);

#endif

// The builds that an action may be compared with, and what each says of it.
#ifndef BZWHY_RECONSTRUCT_EARLIER_H
#define BZWHY_RECONSTRUCT_EARLIER_H

#include "bzwhy/bazel/target_pattern.h"
#include "internal.h"

typedef struct {
    uint32_t index; // of the build
    const Build *build;
    BuildChanges changes; // from it to the one that is explained
    BuildChanges toolchain;
    bool lost;      // a clean followed
    bool elsewhere; // its targets' outputs are in another folder of bazel-out
    bool succeeded, covers_targets;
    bool lists_all_actions;
    VEC(TargetPattern) targets;
    Map messages;            // of its slowest actions
    Map differences_by_type; // + 1
} Earlier;

typedef VEC(Earlier) Earliers;

// The latest first, back to one that built all the same targets.
Earliers earliers_find(const Reconstruction *all, size_t build, Arena *arena);
void earliers_close(Earliers *earliers);

typedef enum { BUILT_NOT, BUILT_MAYBE, BUILT_SURELY } Built;

// Whether it left the action up to date, in whichever folder it used.
Built earlier_built(const Earlier *earlier, const Run *run, const Spawn *spawn, const Work *work);

enum {
    DIFFERS_IN_COMMAND = 1 << 0,
    DIFFERS_IN_VARIABLES = 1 << 1,
    DIFFERS_IN_KEY = 1 << 2, // by Bazel's salt alone
    DIFFERS_SURELY = (1 << 3) - 1,
    DIFFERS_PERHAPS = 1 << 3, // by an option that changes only some of the actions that it reaches
};

// What differs in the settings that reach the action.
unsigned earlier_differences(Earlier *earlier, const Run *run, const Spawn *spawn);

// Also where Bazel's message stands in for the output.
bool work_builds_tool(const Run *run, const Spawn *spawn);

#endif

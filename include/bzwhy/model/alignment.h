// What must change, and on which side, for a build to hit the results of another machine's.
#ifndef BZWHY_MODEL_ALIGNMENT_H
#define BZWHY_MODEL_ALIGNMENT_H

#include "bzwhy/model/fleet.h"

// Bits.
typedef enum { SIDE_NEITHER, SIDE_HERE, SIDE_THERE, SIDE_BOTH } Side;

typedef enum {
    ADVICE_USUAL,   // the report's own fix
    ADVICE_OPTIONS, // the edits say it all
    ADVICE_AS_ABOVE,
    ADVICE_OWN_WORK,
    ADVICE_BUILD_FILES,
    ADVICE_STRICT_ENVIRONMENT,
    ADVICE_SAME_PATH,
    ADVICE_FIXED_VALUE,
    ADVICE_SAME_SETTING,
    ADVICE_SAME_TOOLS,
    ADVICE_SAME_BAZEL,
    ADVICE_BUILD_THESE,
    ADVICE_UPLOAD,
    ADVICE_READ_CACHE,
    ADVICE_LARGER_CACHE,
    ADVICE_NOT_HELD,
} Advice;

typedef VEC(const Option *) OptionList;

// For one Diagnosis.
typedef struct {
    Side side;
    Advice advice;
    OptionList remove_here, remove_there;
    Strings bazelrc; // lines for `add_to`
    Side add_to;
    uint32_t hits;      // with the other fixes
    uint32_t sole_hits; // without them
} Alignment;

typedef enum { KIN_SAME_COMMIT, KIN_ANCESTOR, KIN_SOURCES } Kinship;

typedef struct {
    const Abstract *closest;
    Kinship kinship;
    Alignment *alignments; // one for each Diagnosis
    uint32_t hits;         // that all of them gain together
    Side sides;
    bool reads_cache;
} Alignments;

#endif

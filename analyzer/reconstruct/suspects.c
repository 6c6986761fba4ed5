// The edits that an action may read, although nothing shows that it does.
#include "baselines.h"

typedef enum { SUSPECT_NONE, SUSPECT_UNLISTED, SUSPECT_LISTED } Suspicion;

bool suspects_include(const Comparing *comparing, Suspects suspects, uint32_t edit) {
    const Edit *each = &comparing->edits.items[edit];
    return each->build > suspects.since && !each->restored && !each->fetched &&
           !comparing->is_compiled[edit] &&
           suspects.kinds !=
               (path_is_build_file(str(each->path)) ? ONLY_SOURCES : ONLY_BUILD_FILES);
}

bool suspects_add(Comparing *comparing, Str folder, SuspectKinds kinds, Baseline *baseline) {
    Suspects suspects = {inputs_below(comparing, folder), kinds, baseline->earlier->index};
    uint32_t *known = map_slot(&comparing->suspicion_by_key, suspects_key(suspects));
    if (!*known) {
        Suspicion most = SUSPECT_NONE;
        for (uint32_t i = suspects.range.first; i < suspects.range.end && most < SUSPECT_LISTED;
             i++)
            if (suspects_include(comparing, suspects, i))
                most = comparing->edits.items[i].unlisted ? SUSPECT_UNLISTED : SUSPECT_LISTED;
        *known = most + 1;
    }
    if (*known - 1 != SUSPECT_NONE) {
        baseline->suspects = suspects;
        baseline->guessed = *known - 1 == SUSPECT_UNLISTED;
    }
    return *known - 1 != SUSPECT_NONE;
}

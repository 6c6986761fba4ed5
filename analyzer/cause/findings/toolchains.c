// Finds the repositories that hold a language's toolchain and were replaced. Their names are the
// user's choice and may hold a version, so their files tell too.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/file_roles.h"
#include "findings.h"

enum { CAME = 1 << 0, WENT = 1 << 1, MOST_RULE_SETS = 32 };

typedef struct {
    Str repository;
    uint32_t language;
} Sighting;

// The rule set, + 1, that has the file for a toolchain's; or 0.
static uint32_t find_language(Str path, Str repository) {
    Str inner = str_from(path, (size_t)(repository.data - path.data));
    str_cut(&inner, '/');
    for (uint32_t i = 0; rule_sets[i]; i++) {
        const char *files = rule_sets[i]->lists[TOOLCHAIN_FILES];
        if (files && str_starts_one_of(inner, files))
            return i + 1;
    }
    return 0;
}

void toolchains_find(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    unsigned seen[MOST_RULE_SETS + 1] = {0};
    VEC(Sighting) sightings = {0};
    vec_each (change, &diff->changes) {
        if (change->producer != ABSENT)
            continue;
        Str path = run_str(diff->after, change->origin), repository = path_repository(path);
        uint32_t language =
            repository.size && !file_is_runtime_litter(path) ? find_language(path, repository) : 0;
        seen[language] |=
            (change->after != ABSENT ? CAME : 0) | (change->before != ABSENT ? WENT : 0);
        if (language)
            vec_push(&sightings, (Sighting){repository, language});
    }
    // A toolchain that only came or only went is a target's new need, and no other version.
    vec_each (each, &sightings)
        if (seen[each->language] == (CAME | WENT))
            *map_slot(&collector->replaced_toolchains, hash_str(each->repository)) = true;
    vec_close(&sightings);
}

bool toolchain_was_replaced(const Collector *collector, Str repository) {
    return collector->replaced_toolchains.count &&
           map_get(&collector->replaced_toolchains, hash_str(repository));
}

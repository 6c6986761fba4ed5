#include "tables.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/rules/spawn.h"

uint32_t diff_producer(Diff *diff, Id path) {
    return *indexes_at(&diff->tables->producer_by_path, path) - 1;
}

bool diff_was_known(Diff *diff, Id path) {
    return *diff_roles(diff, path) & PATH_IN_EARLIER;
}

bool diff_output_is_same(Diff *diff, Id path) {
    return *diff_roles(diff, path) & PATH_SAME_OUTPUT;
}

bool diff_was_up_to_date(Diff *diff, Id path) {
    return (*diff_roles(diff, path) & PATH_IN_AFTER) && diff_producer(diff, path) == ABSENT;
}

uint32_t diff_intern(Diff *diff, Difference difference) {
    uint64_t hash = hash_pair(map_pair(difference.kind, difference.name),
                              map_pair(difference.before, difference.after));
    uint32_t *slot = map_slot(&diff->tables->difference_by_hash, hash);
    if (!*slot) {
        vec_push(&diff->differences, difference);
        *slot = (uint32_t)diff->differences.count;
    }
    diff->differences.items[*slot - 1].repeated &= difference.repeated;
    return *slot - 1;
}

bool diff_same_hash_function(const Run *before, const Run *after) {
    const char *old = before->build.hash_function;
    const char *new = after->build.hash_function;
    return !old || !new || strcmp(old, new) == 0;
}

bool diff_has_moved(const Diff *diff, const Spawn *before, const Spawn *after) {
    return before->outputs.count && after->outputs.count &&
           before->outputs.items[0] != after->outputs.items[0] &&
           !str_equal(spawn_configuration(diff->after, before),
                      spawn_configuration(diff->after, after));
}

bool diff_needs_detail(const Diff *diff, size_t spawn) {
    const Comparison *comparison = &diff->comparisons[spawn];
    Id key = diff->after->spawns.items[spawn].key;
    return comparison->baseline && !(key && key == comparison->baseline->key) &&
           diff_same_hash_function(comparison->baseline_run, diff->after);
}

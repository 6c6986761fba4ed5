// Compares two builds' options as Bazel would: some add up, and of the others the last one wins.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/option.h"
#include "evidence.h"

// These take NAME=VALUE, and hold one value for each NAME.
static bool is_keyed(Str name) {
    return str_ends(name, "_env") || str_starts(name, "override_") ||
           str_is_one_of(name, "define remote_default_exec_properties");
}

// Equal for the options of two builds that stand in each other's place.
static uint64_t place_of(const Option *option, Map *copies) {
    Str value, name = option_split(str(option->text), &value);
    uint64_t place = hash_bytes(name.data, name.size);
    if (is_keyed(name))
        value = str_cut(&value, '=');
    else if (!option_accumulates(name))
        return place;
    place = hash_pair(place, hash_bytes(value.data, value.size));
    return option_accumulates(name) ? hash_pair(place, ++*map_slot(copies, place)) : place;
}

static void add_side(OptionChanges *changes, Map *places, const Facts *facts, bool after) {
    Map copies = {0};
    vec_each (option, &facts->options) {
        uint32_t *slot = map_slot(places, place_of(option, &copies));
        if (!*slot) {
            vec_push(changes, (OptionChange){0});
            *slot = (uint32_t)changes->count;
        }
        OptionChange *change = &changes->items[*slot - 1];
        *(after ? &change->after : &change->before) = option;
    }
    map_close(&copies);
}

static bool is_real(OptionChange change) {
    if (!change.before || !change.after)
        return !option_is_default(option_change_either(change)->text);
    return !str_equal(option_meaning(change.before->text), option_meaning(change.after->text));
}

OptionChanges option_changes_find(const Run *before, const Run *after) {
    OptionChanges changes = {0};
    if (!before || !before->facts.has_options || !after->facts.has_options)
        return changes;
    Map places = {0};
    vec_reserve(&changes, 1);
    add_side(&changes, &places, &before->facts, false);
    add_side(&changes, &places, &after->facts, true);
    map_close(&places);
    size_t kept = 0;
    vec_each (change, &changes)
        if (is_real(*change))
            changes.items[kept++] = *change;
    changes.count = kept;
    return changes;
}

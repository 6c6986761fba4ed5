#include "entries_closest.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/proto.h"

// A busy cache holds hundreds of versions of an output, and each costs a read to look at.
enum { MOST_VERSIONS = 32 };

// Each part that differs at all outweighs any number of words. One new value is two words.
enum { PART = 1 << 20, ONE_SETTING = PART + 2 };

typedef struct {
    Map surplus; // by word: how many more of it one side has, modulo 2^32
    uint64_t words;
} Balance;

static void weigh(Balance *balance, uint64_t word, int32_t side) {
    uint32_t *surplus = map_slot(&balance->surplus, word);
    balance->words += (int64_t)(int32_t)*surplus * side >= 0 ? 1 : -1;
    *surplus += (uint32_t)side;
}

static uint64_t settle(Balance *balance) {
    uint64_t words = balance->words;
    map_close(&balance->surplus);
    *balance = (Balance){0};
    return words ? PART + words : 0;
}

static void weigh_arguments(Balance *balance, Str encoded, int32_t side) {
    for (Str argument; arguments_next(&encoded, &argument);)
        weigh(balance, hash_str(argument), side);
}

static void weigh_pairs(Balance *balance, Reapi__Pair *const *pairs, size_t count, int32_t side) {
    for (size_t i = 0; i < count; i++)
        weigh(balance,
              hash_pair(hash_str(proto_str(pairs[i]->name)), hash_str(proto_str(pairs[i]->value))),
              side);
}

static void weigh_surroundings(Balance *balance, const Reapi__Command *command, int32_t side) {
    weigh_pairs(balance, command->environment, command->n_environment, side);
    if (command->platform)
        weigh_pairs(balance, command->platform->properties, command->platform->n_properties, side);
}

static bool same_digest(const Reapi__Digest *a, const Reapi__Digest *b) {
    return str_equal(proto_str(a->hash), proto_str(b->hash));
}

static uint64_t distance(const Entry *entry, const Entry *other) {
    if (!entry->command || !other->command)
        return UINT64_MAX - 1;
    uint64_t sum = same_digest(entry->action->input_root, other->action->input_root) ? 0 : PART;
    if (same_digest(entry->action->command, other->action->command))
        return sum;
    Balance balance = {0};
    weigh_arguments(&balance, entry->arguments, 1);
    weigh_arguments(&balance, other->arguments, -1);
    sum += settle(&balance);
    weigh_surroundings(&balance, entry->command, 1);
    weigh_surroundings(&balance, other->command, -1);
    return sum + settle(&balance);
}

uint32_t entries_closest(const EntriesIndex *index, uint32_t newest, const Entry *entry) {
    const Stored *results = index->results.items;
    if (!newest || !results[newest - 1].same_paths || !entry->command)
        return newest;
    uint32_t closest = newest;
    uint64_t least = UINT64_MAX;
    Arena scratch = {0};
    for (uint32_t at = newest, seen = 0; at && seen < MOST_VERSIONS && least > ONE_SETTING;
         at = results[at - 1].same_paths, seen++) {
        arena_reset(&scratch);
        Entry other = entry_load(index->cache, str(results[at - 1].key), &scratch);
        uint64_t far = distance(entry, &other);
        if (far < least)
            least = far, closest = at;
    }
    arena_close(&scratch);
    return closest;
}

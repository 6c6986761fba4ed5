#include "phrases.h"

// A list in more pieces than this is unlike those before it, and a better model for the next.
enum { MOST_RANGES = 24 };

static void add_range(Phrases *phrases, uint32_t start, uint32_t size) {
    Indexes *ranges = &phrases->ranges;
    if (ranges->count && ranges->items[ranges->count - 2] + *vec_last(ranges) == start) {
        *vec_last(ranges) += size;
        return;
    }
    vec_push(ranges, start);
    vec_push(ranges, size);
}

static void add_word(Phrases *phrases, List list, uint32_t at) {
    add_range(phrases, (uint32_t)phrases->words.count, 1);
    vec_push(&phrases->words, list.items[at]);
    if (at + 1 < list.count)
        *map_slot(&phrases->place_by_pair, map_pair(list.items[at], list.items[at + 1])) =
            (uint32_t)phrases->words.count;
}

// Returns how many words from `at` on the table supplied.
static uint32_t add_known(Phrases *phrases, List list, uint32_t at) {
    if (at + 1 == list.count)
        return 0;
    uint32_t place = map_get(&phrases->place_by_pair, map_pair(list.items[at], list.items[at + 1]));
    if (!place)
        return 0;
    uint32_t start = place - 1, size = 0;
    while (at + size < list.count && start + size < phrases->words.count &&
           phrases->words.items[start + size] == list.items[at + size])
        size++;
    add_range(phrases, start, size);
    return size;
}

void phrases_add(Phrases *phrases, List list) {
    phrases->ranges.count = 0;
    for (uint32_t at = 0; at < list.count && phrases->ranges.count / 2 <= MOST_RANGES;) {
        uint32_t known = add_known(phrases, list, at);
        if (!known)
            add_word(phrases, list, at);
        at += known ? known : 1;
    }
    if (phrases->ranges.count / 2 <= MOST_RANGES)
        return;
    phrases->ranges.count = 0;
    for (uint32_t at = 0; at < list.count; at++)
        add_word(phrases, list, at);
}

void phrases_close(Phrases *phrases) {
    vec_close(&phrases->words);
    map_close(&phrases->place_by_pair);
    vec_close(&phrases->ranges);
}

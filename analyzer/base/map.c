#include "bzwhy/base/map.h"

#include <stdlib.h>

#include "bzwhy/base/memory.h"

struct MapSlot {
    uint64_t key;
    uint32_t value;
};

static struct MapSlot *find(const Map *map, uint64_t key) {
    // Keys are often small or paired integers, so every bit must reach the index.
    uint64_t mixed = key * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    size_t at = (size_t)(mixed >> 32) & map->mask;
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->mask = old.slots ? old.mask * 2 + 1 : 15;
    map->slots = memory_alloc(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].value)
            *find(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->slots ? find(map, key)->value : 0;
}

uint32_t *map_slot(Map *map, uint64_t key) {
    if (!map->slots || map->count >= map->mask / 4 * 3)
        grow(map);
    struct MapSlot *slot = find(map, key);
    if (!slot->value) {
        slot->key = key;
        map->count++;
    }
    return &slot->value;
}

void map_close(Map *map) {
    free(map->slots);
    *map = (Map){0};
}

// A hash table from 64-bit keys to nonzero 32-bit values. A zeroed Map is empty.
#ifndef BZWHY_BASE_MAP_H
#define BZWHY_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct MapSlot *slots;
    size_t count, mask;
} Map;

// 0 if the key is absent.
uint32_t map_get(const Map *map, uint64_t key);

// Where the key's value is kept, until the next call. If it holds 0, the caller must fill it.
uint32_t *map_slot(Map *map, uint64_t key);
void map_close(Map *map);

static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

#endif

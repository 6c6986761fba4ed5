#include "action_cache_entry.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/proto.h"

enum { USUAL_STRETCH = 32 };

// A path's own hash says whether a stretch ends with it, so every list is cut at the same paths.
enum { STRING_MISSING, STRING_INNER, STRING_ENDS_STRETCH };

const ActionCacheFormat *action_cache_format(uint64_t number) {
    static const ActionCacheFormat formats[] = {
        {12, 0, 499, false, false},   {13, 500, 599, false, false}, {14, 600, 699, false, false},
        {15, 600, 799, false, false}, {16, 700, 899, false, false}, {17, 800, 899, false, false},
        {23, 900, 0, true, false},    {25, 900, 0, true, true},     {26, 900, 0, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if ((uint64_t)formats[i].number == number)
            return &formats[i];
    return NULL;
}

void entry_decoder_init(EntryDecoder *decoder, ActionCache *cache) {
    *decoder = (EntryDecoder){.cache = cache, .roles = memory_alloc(cache->strings.count, 1)};
    for (size_t id = 0; id < cache->strings.count; id++) {
        Str path = cache->strings.items[id];
        if (path.size)
            decoder->roles[id] =
                hash_str(path) % USUAL_STRETCH ? STRING_INNER : STRING_ENDS_STRETCH;
    }
}

void entry_decoder_close(EntryDecoder *decoder) {
    free(decoder->roles);
    map_close(&decoder->stretch_by_hash);
    vec_close(&decoder->strings);
    vec_close(&decoder->stretches);
}

static void end_stretch(EntryDecoder *decoder) {
    ActionCache *cache = decoder->cache;
    Indexes *strings = &decoder->strings;
    if (!strings->count)
        return;
    uint64_t hash = hash_bytes(strings->items, strings->count * sizeof *strings->items);
    uint32_t *slot = map_slot(&decoder->stretch_by_hash, hash);
    if (!*slot) {
        vec_push(&cache->stretches, list_copy(&cache->arena, strings->items, strings->count));
        *slot = (uint32_t)cache->stretches.count;
    }
    vec_push(&decoder->stretches, *slot - 1);
    strings->count = 0;
}

static bool take_discovered_count(const ActionCacheFormat *format, Str *bytes, uint64_t *count) {
    uint64_t pruned;
    if (!proto_take_varint(bytes, count))
        return false;
    if (!format->merged) {
        *count = *count == UINT32_MAX ? 0 : *count;
        return true;
    }
    return !*count || ((!format->marks_pruning || proto_take_varint(bytes, &pruned)) &&
                       proto_take_varint(bytes, count));
}

static bool take_discovered(EntryDecoder *decoder, Str *bytes, ActionCacheEntry *entry) {
    ActionCache *cache = decoder->cache;
    uint64_t count;
    if (!take_discovered_count(cache->format, bytes, &count))
        return false;
    decoder->stretches.count = 0;
    for (uint64_t id; count; count--) {
        if (!proto_take_varint(bytes, &id))
            return false;
        // Bazel 0.24 lists the action's own outputs too.
        if (id >= cache->strings.count || id == entry->output ||
            decoder->roles[id] == STRING_MISSING)
            continue;
        vec_push(&decoder->strings, (uint32_t)id);
        if (decoder->roles[id] == STRING_ENDS_STRETCH)
            end_stretch(decoder);
    }
    end_stretch(decoder);
    entry->discovered =
        list_copy(&cache->arena, decoder->stretches.items, decoder->stretches.count);
    return true;
}

static bool take_hash(Str *bytes, bool is_hex, uint64_t *hash) {
    uint64_t size;
    if (!proto_take_varint(bytes, &size) || size > bytes->size)
        return false;
    unsigned bits = is_hex ? 4 : 8;
    for (size_t i = 0; i < size && i < 64 / bits; i++) {
        unsigned char byte = (unsigned char)bytes->data[i];
        *hash = *hash << bits | (is_hex ? (byte + (byte > '9' ? 9U : 0U)) & 15 : byte);
    }
    *bytes = str_from(*bytes, (size_t)size);
    return true;
}

// What follows these fields describes outputs that were not downloaded, and explains no re-run.
bool entry_decoder_unpack(EntryDecoder *decoder, Str bytes, ActionCacheEntry *entry) {
    bool merged = decoder->cache->format->merged;
    return (merged || take_hash(&bytes, true, &entry->command)) &&
           take_hash(&bytes, false, &entry->files) && take_discovered(decoder, &bytes, entry) &&
           (merged || take_hash(&bytes, false, &entry->env));
}

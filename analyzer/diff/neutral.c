#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "tables.h"

static uint64_t hash_without_configurations(Str text) {
    static const char root[] = "bazel-out/";
    uint64_t hash = 0;
    for (const char *found; (found = memmem(text.data, text.size, root, strlen(root)));) {
        Str configuration = path_configuration(str_from(text, (size_t)(found - text.data)));
        size_t start = (size_t)(configuration.data - text.data);
        // In a script, "bazel-out/stable-status.txt > some/path" names no configuration.
        if (memchr(configuration.data, ' ', configuration.size))
            configuration.size = 0;
        hash = hash_pair(hash + configuration_is_tool(configuration), hash_bytes(text.data, start));
        text = str_from(text, start + configuration.size);
    }
    return hash + hash_str(text);
}

uint32_t neutral_compute(Diff *diff, Id id) {
    DiffTables *tables = diff->tables;
    uint32_t *neutral =
        map_slot(&tables->neutral_by_hash, hash_without_configurations(run_str(diff->after, id)));
    if (!*neutral)
        *neutral = (uint32_t)tables->neutral_by_hash.count;
    return *indexes_at(&tables->neutral_by_id, id) = *neutral;
}

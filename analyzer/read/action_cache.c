#include "bzwhy/read/action_cache.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/base/units.h"

enum {
    MAGIC = 0x20071105,
    HEADER_SIZE = 16,
    RECORD_MARK = 0xfe,
    SMALLEST_STRING_RECORD = 10,
    STRING_COUNT_KEY = -10,
    FILE_LIMIT = 1 << 30, // a million actions take about 300 MB
};

typedef enum { STRINGS, STRINGS_JOURNAL, ENTRIES, ENTRIES_JOURNAL, PART_COUNT } Part;

typedef struct {
    ActionCache *cache;
    const char *directory;
    const char *names[PART_COUNT];
    Str *packed; // the latest entry for each string
    size_t orphans;
} Loader;

static bool take_bytes(Str *bytes, uint64_t size, Str *taken) {
    if (size > bytes->size)
        return false;
    *taken = (Str){bytes->data, (size_t)size};
    *bytes = str_from(*bytes, (size_t)size);
    return true;
}

static uint64_t big_endian(Str bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

static bool take_fixed(Str *bytes, size_t size, uint64_t *value) {
    Str taken;
    if (!take_bytes(bytes, size, &taken))
        return false;
    *value = big_endian(taken);
    return true;
}

static bool take_sized(Str *bytes, Str *taken) {
    uint64_t size;
    return take_fixed(bytes, 4, &size) && take_bytes(bytes, size, taken);
}

static bool take_blob(Str *bytes, Str *taken) {
    uint64_t size;
    return proto_take_varint(bytes, &size) && take_bytes(bytes, size, taken);
}

bool action_cache_detect_part(Str start) {
    uint64_t magic;
    return take_fixed(&start, 8, &magic) && magic == MAGIC;
}

// "_v16" in the name of a main file or journal of entries, or "" from Bazel 9 on.
static bool is_entries_name(Str name, Str *suffix) {
    if (!str_skip(&name, "action_cache") && !str_skip(&name, "action_journal"))
        return false;
    *suffix = str_cut(&name, '.');
    return str_is(name, "blaze") && (!suffix->size || str_starts(*suffix, "_v"));
}

// A switch of Bazel versions leaves the files of both. NULL if there are none.
static const char *find_suffix(const char *directory, Arena *arena) {
    Strings names = {0};
    Error ignored;
    files_list(directory, arena, &names, &ignored);
    const char *newest = NULL;
    time_t newest_time = 0;
    vec_each (name, &names) {
        Str suffix;
        struct stat status;
        if (is_entries_name(str(*name), &suffix) &&
            stat(arena_printf(arena, "%s/%s", directory, *name), &status) == 0 &&
            (!newest || status.st_mtime > newest_time ||
             (status.st_mtime == newest_time && *newest))) {
            newest = arena_copy(arena, suffix.data, suffix.size);
            newest_time = status.st_mtime;
        }
    }
    vec_close(&names);
    return newest;
}

bool action_cache_detect(const char *directory) {
    Arena arena = {0};
    bool found = find_suffix(directory, &arena) != NULL;
    arena_close(&arena);
    return found;
}

static bool check_header(Loader *loader, Part part, Error *error) {
    Str bytes = text_str(&loader->cache->files[part]);
    if (bytes.size < HEADER_SIZE)
        return true;
    if (!action_cache_detect_part(bytes))
        return error_set(error, "%s is not a file of an action cache", loader->names[part]);
    if (part < ENTRIES)
        return true;
    uint64_t format = big_endian((Str){bytes.data + 8, 8});
    if ((format < 12 || format > 17) && format != ACTION_CACHE_MERGED_FORMAT)
        return error_set(error,
                         "action cache format %" PRIu64 " is unknown; bzwhy reads 12 to 17 and 23 "
                         "(Bazel 0.24 to 9.0). Use execution logs instead",
                         format);
    if (loader->cache->format && loader->cache->format != (int)format)
        return error_set(error, "%s is of another format than its main file", loader->names[part]);
    loader->cache->format = (int)format;
    return true;
}

static bool load_files(Loader *loader, Error *error) {
    Arena *arena = &loader->cache->arena;
    const char *suffix = find_suffix(loader->directory, arena);
    if (!suffix)
        return error_set(error, "it holds no action cache");
    loader->names[STRINGS] = arena_printf(arena, "filename_index%s.blaze", suffix);
    loader->names[STRINGS_JOURNAL] = *suffix
                                         ? arena_printf(arena, "filename_index%s.journal", suffix)
                                         : "filename_index_journal.blaze";
    loader->names[ENTRIES] = arena_printf(arena, "action_cache%s.blaze", suffix);
    loader->names[ENTRIES_JOURNAL] = arena_printf(arena, "action_journal%s.blaze", suffix);
    for (Part part = 0; part < PART_COUNT; part++) {
        const char *path = arena_printf(arena, "%s/%s", loader->directory, loader->names[part]);
        Text *bytes = &loader->cache->files[part];
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        if (!S_ISREG(status.st_mode) || status.st_size > FILE_LIMIT)
            return error_set(error, "%s is no plain file of at most %s", loader->names[part],
                             units_bytes(FILE_LIMIT).text);
        text_reserve(bytes, (size_t)status.st_size + (32 << 10));
        if (!files_read(path, FILE_LIMIT, bytes, error) || !check_header(loader, part, error))
            return false;
    }
    return loader->cache->format ||
           error_set(error, "%s is cut off in its header", loader->names[ENTRIES]);
}

typedef enum { RECORD_OK, RECORD_TORN, RECORD_CORRUPT } RecordStatus;

static RecordStatus take_string(Loader *loader, Str *bytes) {
    ActionCache *cache = loader->cache;
    Str string;
    uint64_t present, id = 0;
    if (!take_sized(bytes, &string) || !take_fixed(bytes, 1, &present) ||
        (present && !take_fixed(bytes, 4, &id)))
        return RECORD_TORN;
    if (present > 1)
        return RECORD_CORRUPT;
    // Ids are dense, so one that the files have no room for outlived a file that was cut off.
    size_t most =
        (cache->files[STRINGS].size + cache->files[STRINGS_JOURNAL].size) / SMALLEST_STRING_RECORD;
    if (!present || id > most)
        return RECORD_OK;
    while (cache->strings.count <= id)
        vec_push(&cache->strings, (Str){"", 0});
    cache->strings.items[id] = string;
    return RECORD_OK;
}

static RecordStatus take_entry(Loader *loader, Str *bytes) {
    Str packed = {0};
    uint64_t id, present;
    if (!take_fixed(bytes, 4, &id) || !take_fixed(bytes, 1, &present) ||
        (present && !take_sized(bytes, &packed)))
        return RECORD_TORN;
    if (present > 1)
        return RECORD_CORRUPT;
    if (id < loader->cache->strings.count && loader->cache->strings.items[id].size)
        loader->packed[id] = packed;
    else if (id != (uint32_t)STRING_COUNT_KEY && present)
        loader->orphans++;
    return RECORD_OK;
}

static bool replay(Loader *loader, Part part, Error *error) {
    ActionCache *cache = loader->cache;
    Str whole = text_str(&cache->files[part]), bytes = whole, header;
    RecordStatus status =
        !whole.size || take_bytes(&bytes, HEADER_SIZE, &header) ? RECORD_OK : RECORD_TORN;
    size_t offset = 0;
    while (status == RECORD_OK && bytes.size) {
        offset = whole.size - bytes.size;
        bool marked = (unsigned char)bytes.data[0] == RECORD_MARK;
        bytes = str_from(bytes, 1);
        status =
            !marked ? RECORD_CORRUPT : (part < ENTRIES ? take_string : take_entry)(loader, &bytes);
    }
    if (status == RECORD_TORN)
        cache->partial = arena_printf(&cache->arena, "%s is cut off at byte %s",
                                      loader->names[part], units_count(offset).text);
    return status != RECORD_CORRUPT || error_set(error, "%s is corrupt at byte %s",
                                                 loader->names[part], units_count(offset).text);
}

static bool take_discovered(ActionCache *cache, Str *bytes, List *list) {
    uint64_t count;
    if (!proto_take_varint(bytes, &count))
        return false;
    bool merged = cache->format == ACTION_CACHE_MERGED_FORMAT;
    if (count == (merged ? 0 : UINT32_MAX))
        return true;
    if ((merged && !proto_take_varint(bytes, &count)) || count > bytes->size)
        return false;
    list->items = arena_alloc(&cache->arena, (size_t)count * sizeof *list->items);
    for (uint64_t id; count; count--) {
        if (!proto_take_varint(bytes, &id))
            return false;
        if (id < cache->strings.count && cache->strings.items[id].size)
            list->items[list->count++] = (uint32_t)id;
    }
    return true;
}

// What follows these fields describes outputs that were not downloaded, and explains no re-run.
static bool unpack(ActionCache *cache, Str bytes, ActionCacheEntry *entry) {
    bool merged = cache->format == ACTION_CACHE_MERGED_FORMAT;
    return (merged || take_blob(&bytes, &entry->command)) && take_blob(&bytes, &entry->files) &&
           take_discovered(cache, &bytes, &entry->discovered) &&
           (merged || take_blob(&bytes, &entry->env));
}

static bool load_entries(Loader *loader, Error *error) {
    ActionCache *cache = loader->cache;
    if (!replay(loader, ENTRIES, error) || !replay(loader, ENTRIES_JOURNAL, error))
        return false;
    for (uint32_t id = 0; id < cache->strings.count; id++) {
        ActionCacheEntry entry = {.output = id, .command = str(""), .env = str("")};
        if (!loader->packed[id].data)
            continue;
        if (!unpack(cache, loader->packed[id], &entry))
            return error_set(error, "the entry for %.*s is corrupt",
                             STR_ARG(cache->strings.items[id]));
        vec_push(&cache->entries, entry);
    }
    if (loader->orphans && !cache->entries.count)
        return error_set(error, "%s is missing or empty; copy the whole directory",
                         loader->names[STRINGS]);
    if (loader->orphans && !cache->partial)
        cache->partial =
            arena_printf(&cache->arena, "%s lacks the names of %s", loader->names[STRINGS],
                         units_of(loader->orphans, "action").text);
    return true;
}

bool action_cache_open(ActionCache *cache, const char *directory, Error *error) {
    *cache = (ActionCache){0};
    Loader loader = {.cache = cache, .directory = directory};
    bool ok = load_files(&loader, error) && replay(&loader, STRINGS, error) &&
              replay(&loader, STRINGS_JOURNAL, error);
    loader.packed = memory_alloc(cache->strings.count, sizeof *loader.packed);
    ok = ok && load_entries(&loader, error);
    free(loader.packed);
    return ok || error_prefix(error, "%s", directory);
}

void action_cache_close(ActionCache *cache) {
    for (Part part = 0; part < PART_COUNT; part++)
        text_close(&cache->files[part]);
    vec_close(&cache->strings);
    vec_close(&cache->entries);
    arena_close(&cache->arena);
}

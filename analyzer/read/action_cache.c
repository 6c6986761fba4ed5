#include "bzwhy/read/action_cache.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "action_cache_entry.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/read/stream.h"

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
    const char *names[PART_COUNT];
    Stream *streams[PART_COUNT]; // NULL for a file that is not there
    uint64_t most_strings;
    Indexes entry_by_output; // + 1
    size_t orphans;
    bool unknown_format;
    EntryDecoder decoder;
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
            newest = arena_str(arena, suffix);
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
    Str bytes = stream_peek(loader->streams[part], HEADER_SIZE);
    if (bytes.size < HEADER_SIZE)
        return true;
    if (!action_cache_detect_part(bytes))
        return error_set(error, "%s is not a file of an action cache", loader->names[part]);
    if (part < ENTRIES)
        return true;
    uint64_t number = big_endian((Str){bytes.data + 8, 8});
    const ActionCacheFormat *format = action_cache_format(number);
    if (!format) {
        loader->unknown_format = true;
        return error_set(error,
                         "action cache format %" PRIu64 " is unknown; bzwhy reads those of Bazel "
                         "0.24 to 9. Use execution logs instead",
                         number);
    }
    if (loader->cache->format && loader->cache->format != format)
        return error_set(error, "%s is of another format than its main file", loader->names[part]);
    loader->cache->format = format;
    return true;
}

static bool open_files(Loader *loader, const char *directory, Error *error) {
    Arena *arena = &loader->cache->arena;
    const char *suffix = find_suffix(directory, arena);
    if (!suffix)
        return error_set(error, "it holds no action cache");
    loader->names[STRINGS] = arena_printf(arena, "filename_index%s.blaze", suffix);
    loader->names[STRINGS_JOURNAL] = *suffix
                                         ? arena_printf(arena, "filename_index%s.journal", suffix)
                                         : "filename_index_journal.blaze";
    loader->names[ENTRIES] = arena_printf(arena, "action_cache%s.blaze", suffix);
    loader->names[ENTRIES_JOURNAL] = arena_printf(arena, "action_journal%s.blaze", suffix);
    for (Part part = 0; part < PART_COUNT; part++) {
        const char *path = arena_printf(arena, "%s/%s", directory, loader->names[part]);
        struct stat status;
        if (stat(path, &status) != 0)
            continue;
        if (!S_ISREG(status.st_mode) || status.st_size > FILE_LIMIT)
            return error_set(error, "%s is no plain file of at most %s", loader->names[part],
                             units_bytes(FILE_LIMIT).text);
        if (part < ENTRIES)
            loader->most_strings += (uint64_t)status.st_size / SMALLEST_STRING_RECORD;
        if (!(loader->streams[part] = stream_open(path, NULL, error)))
            return error_prefix(error, "%s", loader->names[part]);
        if (!check_header(loader, part, error))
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
    if (!present || id > loader->most_strings)
        return RECORD_OK;
    while (cache->strings.count <= id)
        vec_push(&cache->strings, (Str){"", 0});
    cache->strings.items[id] = (Str){arena_str(&cache->arena, string), string.size};
    return RECORD_OK;
}

static RecordStatus take_entry(Loader *loader, Str *bytes) {
    ActionCache *cache = loader->cache;
    Str packed = {0};
    uint64_t id, present;
    if (!take_fixed(bytes, 4, &id) || !take_fixed(bytes, 1, &present) ||
        (present && !take_sized(bytes, &packed)))
        return RECORD_TORN;
    if (present > 1)
        return RECORD_CORRUPT;
    if (id >= cache->strings.count || !cache->strings.items[id].size) {
        loader->orphans += id != (uint32_t)STRING_COUNT_KEY && present;
        return RECORD_OK;
    }
    ActionCacheEntry entry = {.output = (uint32_t)id, .deleted = !present};
    if (present && !entry_decoder_unpack(&loader->decoder, packed, &entry))
        return RECORD_CORRUPT;
    uint32_t *slot = indexes_at(&loader->entry_by_output, entry.output);
    if (!*slot) {
        vec_push(&cache->entries, entry);
        *slot = (uint32_t)cache->entries.count;
    }
    cache->entries.items[*slot - 1] = entry;
    return RECORD_OK;
}

static RecordStatus take_record(Loader *loader, Part part) {
    Stream *stream = loader->streams[part];
    for (size_t wanted = 1;; wanted *= 2) {
        Str window = stream_peek(stream, wanted), rest = str_from(window, 1);
        if ((unsigned char)window.data[0] != RECORD_MARK || wanted > STREAM_RECORD_LIMIT)
            return RECORD_CORRUPT;
        RecordStatus status = (part < ENTRIES ? take_string : take_entry)(loader, &rest);
        if (status == RECORD_OK)
            stream_skip(stream, window.size - rest.size);
        if (status != RECORD_TORN || window.size < wanted)
            return status;
        wanted = window.size;
    }
}

static bool replay(Loader *loader, Part part, Error *error) {
    Stream *stream = loader->streams[part];
    if (!stream || !stream_peek(stream, 1).size)
        return true;
    RecordStatus status = RECORD_TORN;
    if (stream_peek(stream, HEADER_SIZE).size >= HEADER_SIZE) {
        stream_skip(stream, HEADER_SIZE);
        for (status = RECORD_OK; status == RECORD_OK && stream_peek(stream, 1).size;)
            status = take_record(loader, part);
    }
    if (stream_status(stream) == STREAM_FAILED)
        return error_set(error, "%s: %s", loader->names[part], stream_error(stream)->message);
    if (status == RECORD_TORN)
        loader->cache->partial =
            arena_printf(&loader->cache->arena, "%s is cut off at byte %s", loader->names[part],
                         units_count(stream_offset(stream)).text);
    return status != RECORD_CORRUPT ||
           error_set(error, "%s is corrupt at byte %s", loader->names[part],
                     units_count(stream_offset(stream)).text);
}

static int compare_outputs(const void *left, const void *right) {
    const ActionCacheEntry *a = left, *b = right;
    return COMPARE(a->output, b->output);
}

static bool finish_entries(Loader *loader, Error *error) {
    ActionCache *cache = loader->cache;
    size_t kept = 0;
    vec_each (entry, &cache->entries)
        if (!entry->deleted)
            cache->entries.items[kept++] = *entry;
    cache->entries.count = kept;
    vec_sort(&cache->entries, compare_outputs);
    if (loader->orphans && !kept)
        return error_set(error, "%s is missing or empty; copy the whole directory",
                         loader->names[STRINGS]);
    if (loader->orphans && !cache->partial)
        cache->partial =
            arena_printf(&cache->arena, "%s lacks the names of %s", loader->names[STRINGS],
                         units_of(loader->orphans, "action").text);
    return true;
}

static void loader_close(Loader *loader) {
    entry_decoder_close(&loader->decoder);
    vec_close(&loader->entry_by_output);
    for (Part part = 0; part < PART_COUNT; part++)
        stream_close(loader->streams[part]);
}

bool action_cache_is_unknown(const char *directory) {
    ActionCache cache = {0};
    Loader loader = {.cache = &cache};
    Error ignored;
    open_files(&loader, directory, &ignored);
    loader_close(&loader);
    action_cache_close(&cache);
    return loader.unknown_format;
}

bool action_cache_open(ActionCache *cache, const char *directory, Error *error) {
    *cache = (ActionCache){0};
    Loader loader = {.cache = cache};
    bool ok = open_files(&loader, directory, error) && replay(&loader, STRINGS, error) &&
              replay(&loader, STRINGS_JOURNAL, error);
    entry_decoder_init(&loader.decoder, cache);
    ok = ok && replay(&loader, ENTRIES, error) && replay(&loader, ENTRIES_JOURNAL, error) &&
         finish_entries(&loader, error);
    loader_close(&loader);
    return ok || error_prefix(error, "%s", directory);
}

void action_cache_close(ActionCache *cache) {
    vec_close(&cache->strings);
    vec_close(&cache->entries);
    vec_close(&cache->stretches);
    arena_close(&cache->arena);
}

#include "log_reader.h"

#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"

// TensorFlow has about 30,000 spawns.
enum { MOST_SPAWNS = 2000000, MOST_ENTRIES = 50000000 };

bool log_corrupt(LogReader *reader, const char *problem) {
    return error_set(reader->error, "corrupt %s at byte %s: %s", reader->run->format,
                     units_count(reader->offset).text, problem);
}

bool log_finish(LogReader *reader, StreamStatus status) {
    Figure offset = units_count(stream_offset(reader->stream));
    if (status == STREAM_FAILED)
        return error_set(reader->error, "at byte %s: %s", offset.text,
                         stream_error(reader->stream)->message);
    if (status == STREAM_TRUNCATED)
        reader->run->partial = arena_printf(&reader->run->arena, "it is cut off after %s",
                                            units_of(reader->run->spawns.count, "action").text);
    return true;
}

bool log_each_record(LogReader *reader, bool (*handle)(void *context, Str record), void *context) {
    for (const Run *run = reader->run;;) {
        Str record;
        reader->offset = stream_offset(reader->stream);
        StreamStatus status = stream_record(reader->stream, &record);
        if (status != STREAM_OK)
            return log_finish(reader, status);
        arena_reset(&reader->record);
        if (!handle(context, record))
            return false;
        if (run->files.count + run->sets.count + run->trees.count + run->symlinks.count >
            MOST_ENTRIES)
            return error_set(reader->error, "it holds more than the limit of %s files and sets",
                             units_count(MOST_ENTRIES).text);
    }
}

Id log_intern(LogReader *reader, ProtobufCBinaryData text) {
    return pool_intern(reader->run->pool, utf8_undouble(proto_str(text), &reader->text));
}

List log_list(LogReader *reader, const ProtobufCBinaryData *texts, size_t count) {
    List list = {arena_alloc(&reader->run->arena, count * sizeof(Id)), (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        list.items[i] = log_intern(reader, texts[i]);
    return list;
}

Pairs log_pairs(LogReader *reader, Log__Pair *const *pairs, size_t count) {
    Pairs result = {arena_alloc(&reader->run->arena, count * sizeof(Pair)), (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        result.items[i].name = log_intern(reader, pairs[i]->name);
        result.items[i].value = log_intern(reader, pairs[i]->value);
    }
    return result;
}

uint32_t log_add_file(LogReader *reader, Id path, const Log__Digest *digest) {
    File file = {.path = path};
    // An empty file is logged with the digest of nothing, or with none: make the two equal.
    if (digest && digest->size_bytes > 0) {
        file.digest = pool_intern(reader->run->pool, proto_str(digest->hash));
        file.size = (uint64_t)digest->size_bytes & INT64_MAX;
    }
    return run_add_file(reader->run, file);
}

uint32_t log_add_symlink(LogReader *reader, Id path, ProtobufCBinaryData target) {
    File file = {.path = path, .digest = log_intern(reader, target), .is_symlink = true};
    return run_add_file(reader->run, file);
}

int64_t log_millis(const Log__Time *time) {
    return time ? proto_millis(time->seconds, time->nanos) : 0;
}

bool log_add_spawn(LogReader *reader, Spawn spawn, const Log__Platform *platform,
                   const Log__Digest *key, const Log__Metrics *metrics) {
    if (reader->run->spawns.count == MOST_SPAWNS)
        return error_set(reader->error, "it holds more than the limit of %s spawns",
                         units_count(MOST_SPAWNS).text);
    if (platform)
        spawn.platform = log_pairs(reader, platform->properties, platform->n_properties);
    if (key)
        spawn.key = log_intern(reader, key->hash);
    if (metrics) {
        spawn.start_millis = log_millis(metrics->start_time);
        int64_t total = log_millis(metrics->total_time);
        // A hit's execution time is that of the run which filled the cache.
        int64_t own = spawn.cache_hit
                          ? log_millis(metrics->fetch_time) + log_millis(metrics->network_time)
                          : log_millis(metrics->execution_wall_time);
        spawn.millis = total ? total : own;
    }
    if (metrics || spawn.millis)
        reader->run->lacks &= ~(unsigned)LACKS_TIMES;
    vec_push(&reader->run->spawns, spawn);
    return true;
}

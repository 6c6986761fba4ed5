// Reads the binary and JSON logs, which repeat every input for every spawn: 4 GB where the compact
// log takes 5 MB. The lists are cut into chunks at paths chosen by their hash, so that lists with
// much in common share most chunks, and the Run gets a graph of sets after all.
#include <log_flat.pb-c.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/units.h"
#include "json_proto.h"
#include "log_reader.h"

enum { MEAN_CHUNK = 16, JSON_WINDOW = 2 << 20 };

typedef struct {
    LogReader *reader;
    Run *run;
    JsonProto *json;  // NULL for a binary log
    Map file_by_hash; // of its encoded form
    Map set_by_hash;  // of its members
    Indexes files, chunks;
    bool has_labels, has_remote_cacheable;
} Flat;

static uint32_t unpack_file(Flat *flat, Str encoded) {
    LogReader *reader = flat->reader;
    const ProtobufCMessageDescriptor *type = &log__flat_file__descriptor;
    const Log__FlatFile *file = flat->json
                                    ? json_proto_unpack(flat->json, type, encoded, &reader->record)
                                    : proto_unpack(type, encoded, &reader->record);
    if (!file)
        return 0;
    Id path = log_intern(reader, file->path);
    if (file->symlink_target_path.len)
        return log_add_symlink(reader, path, file->symlink_target_path);
    Build *build = &flat->run->build;
    if (file->digest && file->digest->hash_function_name.len && !build->hash_function)
        build->hash_function = build_keep(
            build, run_text(flat->run, log_intern(reader, file->digest->hash_function_name)));
    return log_add_file(reader, path, file->digest);
}

static bool read_files(Flat *flat, const ProtobufCBinaryData *encoded, size_t count) {
    flat->files.count = 0;
    vec_reserve(&flat->files, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t *file = map_slot(&flat->file_by_hash, hash_bytes(encoded[i].data, encoded[i].len));
        if (!*file && !(*file = unpack_file(flat, proto_str(encoded[i]))))
            return log_corrupt(flat->reader, "a spawn has a malformed file");
        flat->files.items[flat->files.count++] = *file;
    }
    return true;
}

static uint32_t share_chunk(Flat *flat, const uint32_t *files, size_t count) {
    uint32_t *set = map_slot(&flat->set_by_hash, hash_bytes(files, count * sizeof *files));
    if (!*set)
        *set = run_add_set(flat->run, (FileSet){.files = run_list(flat->run, files, count)});
    return *set;
}

static uint32_t share_files(Flat *flat) {
    Run *run = flat->run;
    const uint32_t *files = flat->files.items;
    flat->chunks.count = 0;
    for (size_t start = 0, end = 1; end <= flat->files.count; end++) {
        Id path = run->files.items[files[end - 1]].path;
        if (end < flat->files.count && run->pool->entries.items[path].hash % MEAN_CHUNK != 0)
            continue;
        vec_push(&flat->chunks, share_chunk(flat, files + start, end - start));
        start = end;
    }
    return run_add_set(run,
                       (FileSet){.sets = run_list(run, flat->chunks.items, flat->chunks.count)});
}

static void note_bazel_version(Flat *flat, const Log__FlatSpawn *logged) {
    flat->has_labels |= logged->target_label.len > 0;
    flat->has_remote_cacheable |= logged->remote_cacheable;
    if (logged->progress_message.len)
        flat->run->newest_bazel = 699;
    if (logged->metrics && logged->metrics->start_time)
        flat->run->oldest_bazel = 700;
}

static bool read_spawn(void *context, const void *message) {
    Flat *flat = context;
    LogReader *reader = flat->reader;
    const Log__FlatSpawn *logged = message;
    if (!logged || (logged->n_command_args == 0 && logged->mnemonic.len == 0))
        return log_corrupt(reader, "not a spawn");
    note_bazel_version(flat, logged);
    Spawn spawn = {
        .exit_code = logged->exit_code,
        .timeout_millis = logged->timeout_millis,
        .millis = log_millis(logged->walltime),
        .cache_hit = logged->cache_hit || logged->remote_cache_hit,
        .cacheable = logged->cacheable,
        .remotable = logged->remotable,
        .remote_cacheable = logged->remote_cacheable,
    };
    spawn.label = log_intern(reader, logged->target_label);
    spawn.mnemonic = log_intern(reader, logged->mnemonic);
    spawn.runner = log_intern(reader, logged->runner);
    spawn.status = log_intern(reader, logged->status);
    spawn.args = log_list(reader, logged->command_args, logged->n_command_args);
    spawn.env = log_pairs(reader, logged->environment_variables, logged->n_environment_variables);
    spawn.outputs = log_list(reader, logged->listed_outputs, logged->n_listed_outputs);
    if (!read_files(flat, logged->actual_outputs, logged->n_actual_outputs))
        return false;
    spawn.produced = run_list(flat->run, flat->files.items, flat->files.count);
    if (!read_files(flat, logged->inputs, logged->n_inputs))
        return false;
    spawn.inputs = share_files(flat);
    return log_add_spawn(reader, spawn, logged->platform, logged->digest, logged->metrics);
}

static void flat_close(Flat *flat) {
    Run *run = flat->run;
    if (!run->oldest_bazel && run->spawns.count) {
        run->oldest_bazel = flat->has_labels ? 600 : flat->has_remote_cacheable ? 400 : 0;
        if (!flat->has_labels && run->newest_bazel)
            run->newest_bazel = 599;
    }
    // Before Bazel 4 there is no such field.
    if (!run->oldest_bazel)
        vec_each (spawn, &run->spawns)
            spawn->remote_cacheable = spawn->cacheable;
    map_close(&flat->file_by_hash);
    map_close(&flat->set_by_hash);
    vec_close(&flat->files);
    vec_close(&flat->chunks);
}

static bool read_record(void *context, Str record) {
    Flat *flat = context;
    return read_spawn(flat,
                      proto_unpack(&log__flat_spawn__descriptor, record, &flat->reader->record));
}

bool log_read_binary(LogReader *reader) {
    Flat flat = {.reader = reader, .run = reader->run};
    reader->run->format = "binary log";
    bool ok = log_each_record(reader, read_record, &flat);
    flat_close(&flat);
    return ok;
}

// Reads the whole objects in `window`, and skips the stream past them.
static bool read_objects(Flat *flat, Str window) {
    LogReader *reader = flat->reader;
    uint64_t start = stream_offset(reader->stream);
    json_proto_begin(flat->json, window);
    for (;;) {
        arena_reset(&reader->record);
        JsonObject object =
            json_proto_next(flat->json, &log__flat_spawn__descriptor, &reader->record);
        reader->offset = start + object.offset;
        if (object.problem)
            return log_corrupt(reader, object.problem);
        if (!object.message) {
            stream_skip(reader->stream, object.offset);
            return true;
        }
        if (!read_spawn(flat, object.message))
            return false;
    }
}

static bool read_windows(Flat *flat) {
    LogReader *reader = flat->reader;
    for (size_t wanted = JSON_WINDOW;;) {
        Str window = stream_peek(reader->stream, wanted);
        uint64_t start = stream_offset(reader->stream);
        if (!read_objects(flat, window))
            return false;
        size_t left = window.size - (size_t)(stream_offset(reader->stream) - start);
        if (window.size < wanted) {
            StreamStatus status = stream_status(reader->stream);
            return log_finish(reader, left && status == STREAM_END ? STREAM_TRUNCATED : status);
        }
        // What is left is parsed again, so keep it a small part of the window.
        if (left > STREAM_RECORD_LIMIT)
            return error_set(reader->error, "the object at byte %s is larger than the limit of %s",
                             units_count(reader->offset).text,
                             units_bytes(STREAM_RECORD_LIMIT).text);
        wanted = left + (left > JSON_WINDOW ? left : JSON_WINDOW);
    }
}

bool log_read_json(LogReader *reader) {
    Flat flat = {.reader = reader, .run = reader->run, .json = json_proto_new()};
    reader->run->format = "JSON log";
    bool ok = read_windows(&flat);
    json_proto_free(flat.json);
    flat_close(&flat);
    return ok;
}

#include "bzwhy/history/codec.h"

#include <stdio.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/packed.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/model/build_fields.h"

enum { CHUNK_SIZE = 64 << 10, VARINT_LIMIT = 10 };

static void add_varint(Text *text, uint64_t value) {
    if (text->capacity - text->size <= VARINT_LIMIT)
        text_reserve(text, VARINT_LIMIT);
    for (; value >= 0x80; value >>= 7)
        text->data[text->size++] = (char)(value | 0x80);
    text->data[text->size++] = (char)value;
}

static void end_chunk(Codec *codec) {
    add_varint(&codec->written, codec->chunk.size);
    text_add(&codec->written, (Str){codec->chunk.data, codec->chunk.size});
    codec->chunk.size = 0;
}

static inline uint64_t take_number(Codec *codec) {
    uint64_t value = 0;
    if (codec->unread.size == 0 && !codec->failed)
        codec->failed = stream_record(codec->stream, &codec->unread) != STREAM_OK ||
                        (codec->limit && stream_offset(codec->stream) > codec->limit);
    codec->failed = codec->failed || !proto_take_varint(&codec->unread, &value);
    return codec->failed ? 0 : value;
}

static inline void put_number(Codec *codec, uint64_t value) {
    if (codec->chunk.size >= CHUNK_SIZE)
        end_chunk(codec);
    add_varint(&codec->chunk, value);
}

void codec_u64(Codec *codec, uint64_t *value) {
    if (codec_reads(codec))
        *value = take_number(codec);
    else
        put_number(codec, *value);
}

void codec_i64(Codec *codec, int64_t *value) {
    codec_u64(codec, (uint64_t *)value);
}

void codec_index(Codec *codec, uint32_t *value, size_t bound) {
    uint64_t wide = *value;
    codec_u64(codec, &wide);
    codec->failed |= wide >= bound && codec_reads(codec);
    *value = codec->failed ? 0 : (uint32_t)wide;
}

void codec_u32(Codec *codec, uint32_t *value) {
    uint64_t wide = *value;
    codec_u64(codec, &wide);
    *value = (uint32_t)wide;
}

void codec_bool(Codec *codec, bool *value) {
    uint32_t number = *value;
    codec_index(codec, &number, 2);
    *value = number;
}

size_t codec_count(Codec *codec, size_t count) {
    uint32_t narrow = (uint32_t)count;
    codec_u32(codec, &narrow);
    return narrow;
}

// The next unused number announces a new string, whose bytes share a chunk with their length.
static void put_id(Codec *codec, Id id) {
    while (codec->ids.count <= id)
        vec_push(&codec->ids, 0);
    uint32_t *number = &codec->ids.items[id];
    if (id == 0 || *number) {
        put_number(codec, *number);
        return;
    }
    *number = ++codec->strings;
    Str string = pool_str(codec->pool, id);
    put_number(codec, *number);
    put_number(codec, string.size);
    text_add(&codec->chunk, string);
}

static Id take_id(Codec *codec) {
    uint64_t number = take_number(codec);
    if (number < codec->ids.count)
        return codec->ids.items[number];
    uint64_t size = take_number(codec);
    codec->failed |= number != codec->ids.count || size > codec->unread.size;
    if (codec->failed)
        return 0;
    vec_push(&codec->ids, pool_intern(codec->pool, (Str){codec->unread.data, (size_t)size}));
    codec->unread = str_from(codec->unread, (size_t)size);
    return *vec_last(&codec->ids);
}

void codec_assume(Codec *codec, const Indexes *ids) {
    for (size_t i = 1; i < ids->count; i++)
        if (codec_reads(codec))
            vec_push(&codec->ids, ids->items[i]);
        else
            *indexes_at(&codec->ids, ids->items[i]) = ++codec->strings;
}

void codec_id(Codec *codec, Id *id) {
    if (codec_reads(codec))
        *id = take_id(codec);
    else
        put_id(codec, *id);
}

void codec_string(Codec *codec, const char **string) {
    bool present = *string != NULL;
    codec_bool(codec, &present);
    if (codec_reads(codec))
        *string = present ? pool_text(codec->pool, take_id(codec)) : NULL;
    else if (*string)
        put_id(codec, pool_intern(codec->pool, str(*string)));
}

static Variables read_fields(Codec *codec, Build *build) {
    Variables others = {0};
    for (size_t left = codec_count(codec, 0); left && !codec->failed; left--) {
        Variable read = {0};
        codec_string(codec, &read.name);
        codec_string(codec, &read.value);
        const BuildField *field = read.name ? build_field_find(read.name) : NULL;
        if (field)
            build_field_set(build, field, read.value);
        else if (read.name)
            arena_push(&build->arena, &others, read);
    }
    return others;
}

static void write_fields(Codec *codec, const Build *build) {
    Arena scratch = {0};
    Variables known = {0};
    for (const BuildField *field = build_fields; field->name; field++) {
        Variable each = {field->name, build_field_get(build, field, &scratch)};
        if (each.value)
            arena_push(&scratch, &known, each);
    }
    codec_count(codec, known.count);
    vec_each (field, &known) {
        codec_string(codec, &field->name);
        codec_string(codec, &field->value);
    }
    arena_close(&scratch);
}

Variables codec_build(Codec *codec, Build *build) {
    Variables others = {0};
    if (codec_reads(codec))
        others = read_fields(codec, build);
    else
        write_fields(codec, build);
    Options *options = &build->options;
    codec_bool(codec, &options->known);
    for (size_t i = 0, count = codec_count(codec, options->count); i < count && !codec->failed;
         i++) {
        Option option = codec_reads(codec) ? (Option){0} : options->items[i];
        codec_string(codec, &option.name);
        codec_string(codec, &option.text);
        codec_string(codec, &option.source);
        codec_string(codec, &option.section);
        codec->failed |= !option.name || !option.text;
        // The flag may have been renamed since.
        if (codec_reads(codec) && !codec->failed)
            arena_push(&build->arena, options,
                       option_make(option.text, option.source, option.section, &build->arena));
    }
    return others;
}

static void codec_close(Codec *codec) {
    if (codec->stream)
        stream_close(codec->stream);
    text_close(&codec->chunk);
    text_close(&codec->written);
    vec_close(&codec->ids);
}

void codec_start_writing(Codec *codec, Format format, Pool *pool) {
    *codec = (Codec){.pool = pool, .version = format.version};
    char heading[64];
    snprintf(heading, sizeof heading, "%s %u", format.name, format.version);
    codec_string(codec, &(const char *){heading});
}

void codec_finish_writing(Codec *codec, Text *file) {
    end_chunk(codec);
    packed_add(file, text_str(&codec->written));
    codec_close(codec);
}

bool codec_save(Codec *codec, const char *path, uint64_t *size, Error *error) {
    Text file = {0};
    codec_finish_writing(codec, &file);
    bool ok = files_replace(path, text_str(&file), error);
    if (size)
        *size = file.size;
    text_close(&file);
    return ok;
}

static bool fail_damaged(const char *path, Error *error) {
    return error_set(error, "%s is damaged; later builds do not need it", path);
}

bool codec_start_reading(Codec *codec, Format format, const char *path, Pool *pool, Error *error) {
    *codec = (Codec){0};
    Stream *stream = stream_open(path, NULL, error);
    return stream ? codec_start_stream(codec, format, stream, path, pool, error)
                  : error_prefix(error, "%s", path);
}

bool codec_start_stream(Codec *codec, Format format, Stream *stream, const char *path, Pool *pool,
                        Error *error) {
    *codec = (Codec){.pool = pool, .stream = stream};
    vec_push(&codec->ids, 0);
    const char *found = NULL;
    codec_string(codec, &found);
    Str rest = str(found ? found : "");
    unsigned long version = str_skip(&rest, format.name) ? strtoul(rest.data, NULL, 10) : 0;
    codec->version = (unsigned)version;
    if (version >= 1 && version <= format.version)
        return true;
    codec_close(codec);
    codec->failed = !version;
    if (version)
        return error_set(error, "%s was written by a newer bzwhy; upgrade to read it", path);
    return fail_damaged(path, error);
}

bool codec_finish_reading(Codec *codec, const char *path, Error *error) {
    // Reaching the end is what makes zstd verify its checksum.
    bool ok = !codec->failed && codec->unread.size == 0 &&
              stream_record(codec->stream, &codec->unread) == STREAM_END;
    codec_close(codec);
    codec->failed = !ok;
    return ok || fail_damaged(path, error);
}

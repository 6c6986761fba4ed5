// The encoding of history's files. Each field goes through one call that writes it or reads it,
// so a format is described once and its two directions cannot drift apart.
//
// A file is a zstd frame of length-prefixed chunks, which hold its format's name and then varints.
// A string is spelled out where it first occurs and is a number from then on. Strings are bytes:
// paths and options need not be UTF-8, which rules out JSON.
#ifndef BZWHY_HISTORY_CODEC_H
#define BZWHY_HISTORY_CODEC_H

#include "bzwhy/base/pool.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/build.h"
#include "bzwhy/read/stream.h"

// A file begins "NAME VERSION". The newest version is written, and every released one is read:
// tests/data/history has a sample of each.
typedef struct {
    const char *name;
    unsigned version;
} Format;

typedef struct {
    Pool *pool;       // holds the strings
    unsigned version; // of this file
    Stream *stream;   // NULL when writing
    uint64_t limit;   // on the bytes read, once decompressed; 0 for none
    bool failed;      // from then on, reads give zeros
    Str unread;
    Text chunk, written;
    Indexes ids; // from the file's numbers to the pool's, or back
    uint32_t strings;
} Codec;

void codec_start_writing(Codec *codec, Format format, Pool *pool);
// Appends the file's bytes, and closes the codec.
void codec_finish_writing(Codec *codec, Text *file);
// The same, straight into files_replace. `size` may be NULL.
bool codec_save(Codec *codec, const char *path, uint64_t *size, Error *error);

// After a failure of either, `failed` tells damage from a file that is missing or too new.
bool codec_start_reading(Codec *codec, Format format, const char *path, Pool *pool, Error *error);
// The same from a stream, which it takes over. `path` only names it.
bool codec_start_stream(Codec *codec, Format format, Stream *stream, const char *path, Pool *pool,
                        Error *error);
// Closes the codec. Nothing that was read can be trusted unless this succeeds.
bool codec_finish_reading(Codec *codec, const char *path, Error *error);

// For a file that continues another: numbers these strings without spelling them out. They are the
// `ids` that reading the other ended with.
void codec_assume(Codec *codec, const Indexes *ids);

static inline bool codec_reads(const Codec *codec) {
    return codec->stream != NULL;
}

void codec_u64(Codec *codec, uint64_t *value);
void codec_i64(Codec *codec, int64_t *value);
void codec_u32(Codec *codec, uint32_t *value);
void codec_bool(Codec *codec, bool *value);
// Reading fails on a value of `bound` or more.
void codec_index(Codec *codec, uint32_t *value, size_t bound);
void codec_id(Codec *codec, Id *id);
// May be NULL. What is read lives in the pool.
void codec_string(Codec *codec, const char **string);
// By name, so that fields can be added without a new format. Returns those read that a Build lacks.
Variables codec_build(Codec *codec, Build *build);

// Writes `count`, or returns the one that was written.
size_t codec_count(Codec *codec, size_t count);

// Visits the elements of a VEC from index `first` on; in reading, each is first added as zeros.
// Memory thus grows with the bytes that are there, whatever count a damaged file claims.
#define codec_each(codec, item, vec, first)                                                        \
    for (size_t at_ = (first), end_ = codec_count(codec, (vec)->count);                            \
         at_ < end_ && !(codec)->failed; at_++)                                                    \
        for (__typeof__(&*(vec)->items) item =                                                     \
                 at_ < (vec)->count ? &(vec)->items[at_]                                           \
                                    : (vec_reserve(vec, 1), memset(&(vec)->items[(vec)->count++],  \
                                                                   0, sizeof *(vec)->items));      \
             item; item = NULL)

#endif

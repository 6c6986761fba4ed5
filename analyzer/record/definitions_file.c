#include "definitions_file.h"

static const Format FORMAT = {"bzwhy definitions", 1};
static const char NAME[] = "definitions";

static void code_strings(Codec *codec, Strings *strings, Arena *arena) {
    for (size_t i = 0, count = codec_count(codec, strings->count); i < count && !codec->failed;
         i++) {
        const char *string = codec_reads(codec) ? NULL : strings->items[i];
        codec_string(codec, &string);
        codec->failed |= !string;
        if (codec_reads(codec))
            arena_push(arena, strings, string);
    }
}

static void code_files(Codec *codec, Definitions *definitions) {
    codec_each (codec, file, &definitions->files, 0) {
        codec_string(codec, &file->path);
        codec->failed |= !file->path;
        codec_u64(codec, &file->hash);
        codec_i64(codec, &file->since);
        codec_u64(codec, &file->stamp);
        code_strings(codec, &file->names, &definitions->arena);
        code_strings(codec, &file->retired, &definitions->arena);
        code_strings(codec, &file->references, &definitions->arena);
    }
}

void definitions_load(History *history, const char *workspace, Pool *pool,
                      Definitions *definitions) {
    *definitions = (Definitions){0};
    const char *path = history->directory ? archive_path(history, NAME) : NULL;
    Codec codec;
    Error ignored;
    if (path && codec_start_reading(&codec, FORMAT, path, pool, &ignored)) {
        code_files(&codec, definitions);
        if (!codec_finish_reading(&codec, path, &ignored))
            definitions->files.count = 0;
    }
    definitions_update(definitions, workspace);
}

void definitions_note(History *history, const char *workspace) {
    Pool pool;
    Definitions definitions;
    pool_init(&pool);
    definitions_load(history, workspace, &pool, &definitions);
    if (definitions.changed) {
        Codec codec;
        Error ignored;
        codec_start_writing(&codec, FORMAT, &pool);
        code_files(&codec, &definitions);
        codec_save(&codec, archive_path(history, NAME), NULL, &ignored);
    }
    definitions_close(&definitions);
    pool_close(&pool);
}

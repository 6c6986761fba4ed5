// A refusal is a blob: how each file differs and its path, each followed by a NUL. It is named
// after its action and not its content, so it lies among the BLAKE3 blobs, whose names are not
// checked.
#include "bzwhy/store/refusal.h"

#include "internal.h"

static Digest name_of(const Digest *key) {
    Text name = {0};
    text_add(&name, str("refusal of "));
    text_add(&name, (Str){(const char *)key->bytes, sizeof key->bytes});
    Digest digest = digest_of(text_str(&name));
    text_close(&name);
    return digest;
}

void refusal_note(Store *store, const StoreSpace *space, const Digest *key,
                  const FileDifferences *files) {
    StoreTarget target = {.digest = name_of(key), .from_upstream = true};
    store_space_init(&target.space, store, (Str){space->prefix, space->prefix_size}, true);
    Text words = {0};
    vec_each (file, files)
        text_printf(&words, "%s%c%.*s%c", file->how, '\0', STR_ARG(file->path), '\0');
    upload_whole(store, target, text_str(&words), &(Error){0});
    text_close(&words);
}

static bool read_head(Store *store, Str prefix, bool blake3, Kind kind, const Digest *digest,
                      Record *record) {
    StoreSpace space;
    store_space_init(&space, store, prefix, blake3);
    return lookup_find_head(store, lookup_key(store, &space, kind, digest), record);
}

FileDifferences refusal_find(Store *store, Str prefix, const Digest *key, int64_t since,
                             Text *buffer) {
    enum { SIZE_LIMIT = 64 << 10 };
    FileDifferences files = {0};
    Digest name = name_of(key);
    Record refusal, result;
    if (!read_head(store, prefix, true, KIND_CONTENT, &name, &refusal))
        return files;
    if (since == REFUSAL_SINCE_UPLOAD)
        since = read_head(store, prefix, false, KIND_RESULT, key, &result) ||
                        read_head(store, prefix, true, KIND_RESULT, key, &result)
                    ? result.head.build
                    : INT64_MAX;
    text_truncate(buffer, 0);
    if (refusal.head.stored < since || !store_load_blob(store, prefix, &name, SIZE_LIMIT, buffer))
        return files;
    for (Str words = text_str(buffer); words.size && files.count < NAMED_FILES_LIMIT;) {
        const char *how = str_cut(&words, '\0').data;
        files.items[files.count++] = (FileDifference){str_cut(&words, '\0'), how};
    }
    return files;
}

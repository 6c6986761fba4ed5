#include "bzwhy/history/params.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/store/store.h"

// A link of 50,000 objects has one of about 5 MB.
enum { FILE_LIMIT = 32 << 20, BLOCK_SIZE = 4096 };

static const Format FORMAT = {"bzwhy params", 1};

static bool read_verified(const char *path, const Digest *digest, Text *bytes) {
    Error ignored;
    text_truncate(bytes, 0);
    if (!files_read(path, FILE_LIMIT, bytes, &ignored))
        return false;
    Digest found = digest_of(text_str(bytes));
    return digest_equal(&found, digest);
}

// There can be thousands, and each has a checksum, so none is synced.
static bool write_unsynced(const char *path, Str bytes) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    bool ok = files_write_all(fd, bytes.data, bytes.size);
    close(fd);
    if (!ok)
        unlink(path);
    return ok;
}

// Returns the bytes that it took.
static uint64_t write_sealed(const char *path, Str contents, Secrets *secrets) {
    Text sealed = {0}, file = {0};
    Pool pool;
    Codec codec;
    mask_param_file(contents, secrets, &sealed);
    pool_init(&pool);
    codec_start_writing(&codec, FORMAT, &pool);
    codec_id(&codec, &(Id){pool_intern(&pool, text_str(&sealed))});
    codec_finish_writing(&codec, &file);
    uint64_t taken =
        write_unsynced(path, text_str(&file)) ? (file.size / BLOCK_SIZE + 1) * BLOCK_SIZE : 0;
    pool_close(&pool);
    text_close(&sealed);
    text_close(&file);
    return taken;
}

static bool is_param_file(const Run *run, const File *file, Digest *digest) {
    return str_ends(run_str(run, file->path), ".params") &&
           digest_parse(run_str(run, file->digest), digest);
}

static const char *kept_path(History *history, Str digest, Arena *arena) {
    return arena_printf(arena, "%s/params/%.*s", history->directory, STR_ARG(digest));
}

uint64_t params_keep(History *history, const Run *run, Secrets *secrets) {
    const char *base = run->build.output_base;
    const char *directory = archive_path(history, "params");
    Error ignored;
    if (!base || run->build.container.id || !files_make_directories(directory, &ignored))
        return 0;
    Arena arena = {0};
    const char *root = output_base_execroot(base, &arena);
    Text bytes = {0};
    uint64_t taken = 0;
    vec_each (file, &run->files) {
        Digest digest;
        if (!root || !is_param_file(run, file, &digest))
            continue;
        const char *kept = kept_path(history, run_str(run, file->digest), &arena);
        // After a cache hit, the file is missing or left over from an earlier build.
        if (utimensat(AT_FDCWD, kept, NULL, 0) != 0 &&
            read_verified(arena_printf(&arena, "%s/%s", root, run_text(run, file->path)), &digest,
                          &bytes))
            taken += write_sealed(kept, text_str(&bytes), secrets);
    }
    text_close(&bytes);
    arena_close(&arena);
    return taken;
}

static bool read_sealed(const char *path, size_t limit, Text *bytes) {
    Pool pool;
    Codec codec;
    Error ignored;
    Id contents = 0;
    pool_init(&pool);
    bool ok = codec_start_reading(&codec, FORMAT, path, &pool, &ignored);
    if (ok)
        codec_id(&codec, &contents);
    ok = ok && codec_finish_reading(&codec, path, &ignored) &&
         pool_str(&pool, contents).size <= limit;
    if (ok)
        text_add(bytes, pool_str(&pool, contents));
    pool_close(&pool);
    return ok;
}

static bool load(void *context, Str hex, size_t limit, Text *bytes) {
    History *history = context;
    return digest_parse(hex, &(Digest){0}) &&
           read_sealed(kept_path(history, hex, &history->arena), limit, bytes);
}

Contents params_contents(History *history) {
    return (Contents){load, history};
}

void params_sweep(History *history, int64_t oldest, const Pool *live) {
    const char *directory = archive_path(history, "params");
    Arena arena = {0};
    Strings names = {0};
    Error ignored;
    files_list(directory, &arena, &names, &ignored);
    vec_each (name, &names) {
        const char *path = arena_printf(&arena, "%s/%s", directory, *name);
        if (!pool_find(live, str(*name)) && files_modified(path) < oldest)
            unlink(path);
    }
    vec_close(&names);
    arena_close(&arena);
}

void params_migrate(History *history, const Run *run, Secrets *secrets) {
    Arena arena = {0};
    Text bytes = {0};
    vec_each (file, &run->files) {
        Digest digest;
        if (!is_param_file(run, file, &digest))
            continue;
        const char *kept = kept_path(history, run_str(run, file->digest), &arena);
        if (read_verified(kept, &digest, &bytes))
            write_sealed(kept, text_str(&bytes), secrets);
    }
    text_close(&bytes);
    arena_close(&arena);
}

void params_drop_unmigrated(History *history) {
    Arena arena = {0};
    Strings names = {0};
    Text bytes = {0};
    Error ignored;
    files_list(archive_path(history, "params"), &arena, &names, &ignored);
    vec_each (name, &names) {
        const char *path = kept_path(history, str(*name), &arena);
        text_truncate(&bytes, 0);
        if (!read_sealed(path, SIZE_MAX, &bytes))
            unlink(path);
    }
    text_close(&bytes);
    vec_close(&names);
    arena_close(&arena);
}

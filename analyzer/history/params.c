#include "bzwhy/history/params.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/store/store.h"

// A link of 50,000 objects has one of about 5 MB.
enum { FILE_LIMIT = 32 << 20, BLOCK_SIZE = 4096 };

static bool read_verified(const char *path, const Digest *digest, size_t limit, Text *bytes) {
    size_t start = bytes->size;
    Error ignored;
    if (files_read(path, limit, bytes, &ignored)) {
        Digest found = digest_of(str_from(text_str(bytes), start));
        if (memcmp(&found, digest, sizeof found) == 0)
            return true;
    }
    if (bytes->size > start)
        text_truncate(bytes, start);
    return false;
}

// There can be thousands, and each is verified when it is read, so none is synced.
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

uint64_t params_keep(History *history, const Run *run) {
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
        Str path = run_str(run, file->path);
        Digest digest;
        if (!root || !str_ends(path, ".params") ||
            !digest_parse(run_str(run, file->digest), &digest))
            continue;
        const char *kept = arena_printf(&arena, "%s/%s", directory, run_text(run, file->digest));
        bytes.size = 0;
        // After a cache hit, the file is missing or left over from an earlier build.
        if (utimensat(AT_FDCWD, kept, NULL, 0) != 0 &&
            read_verified(arena_printf(&arena, "%s/%s", root, path.data), &digest, FILE_LIMIT,
                          &bytes) &&
            write_unsynced(kept, text_str(&bytes)))
            taken += (bytes.size / BLOCK_SIZE + 1) * BLOCK_SIZE;
    }
    text_close(&bytes);
    arena_close(&arena);
    return taken;
}

static bool load(void *context, Str hex, size_t limit, Text *bytes) {
    History *history = context;
    Digest digest;
    return digest_parse(hex, &digest) &&
           read_verified(
               arena_printf(&history->arena, "%s/params/%.*s", history->directory, STR_ARG(hex)),
               &digest, limit, bytes);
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
        if (!pool_find(live, str(*name)) && archive_modified(path) < oldest)
            unlink(path);
    }
    vec_close(&names);
    arena_close(&arena);
}

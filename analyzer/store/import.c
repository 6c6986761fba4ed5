// Copies a Bazel --disk_cache into the store. Entries keep their files' times, which are Bazel's
// record of use, so a cache that does not fit loses its stalest part.
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "tally.h"

enum { WINDOW = 256 << 10 };

typedef struct {
    Store *store;
    StoreTarget target;
    Tally *tally;
    char *window;
    bool found;
    Error *error;
} Import;

static StoreOutcome copy(Import *import, int fd) {
    StoreUpload *upload;
    StoreOutcome outcome =
        store_upload_begin(import->store, &import->target, &upload, import->error);
    for (uint64_t at = 0; outcome == STORE_OK && at < import->target.size; at += WINDOW) {
        int64_t got = read_at(fd, import->window, WINDOW, at);
        outcome =
            got < 0 ? STORE_INVALID
                    : store_upload_write(upload, (Str){import->window, (size_t)got}, import->error);
    }
    if (outcome == STORE_OK)
        outcome = store_upload_finish(upload, true, import->error);
    store_upload_close(upload);
    return outcome;
}

static bool import_file(Import *import, const char *path) {
    // Bazel may be collecting garbage meanwhile.
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT || error_errno(import->error, "cannot open %s", path);
    StoreTarget *target = &import->target;
    StoreOutcome outcome = STORE_INVALID;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        int64_t modified = units_micros(status.st_mtim);
        target->size = (uint64_t)status.st_size;
        target->stored = modified > 0 && modified < units_now_micros() ? modified : 0;
        outcome = copy(import, fd);
    }
    close(fd);
    if (outcome == STORE_OK) {
        *(target->is_result ? &import->tally->results : &import->tally->blobs) += 1;
        import->tally->bytes += target->size;
        import->tally->blake3 += target->space.blake3;
    }
    import->tally->damaged += outcome == STORE_INVALID || outcome == STORE_TOO_LARGE;
    return outcome != STORE_FULL && outcome != STORE_FAILED;
}

static bool import_folder(Import *import, const char *folder) {
    Arena arena = {0};
    Strings names = {0};
    bool ok = files_list(folder, &arena, &names, import->error);
    vec_each (name, &names) {
        if (ok && digest_parse(str(*name), &import->target.digest))
            ok = import_file(import, arena_printf(&arena, "%s/%s", folder, *name));
    }
    vec_close(&names);
    arena_close(&arena);
    return ok;
}

static bool import_kind(Import *import, const char *root, bool results) {
    Arena arena = {0};
    const char *path = arena_printf(&arena, "%s/%s", root, results ? "ac" : "cas");
    bool ok = true;
    import->target.is_result = results;
    import->found = import->found || access(path, F_OK) == 0;
    for (int i = 0; ok && i < 256; i++) {
        const char *folder = arena_printf(&arena, "%s/%02x", path, i);
        if (access(folder, F_OK) == 0 || errno != ENOENT)
            ok = import_folder(import, folder);
    }
    arena_close(&arena);
    return ok;
}

bool manage_import(Store *store, const char *from, Str prefix, Tally *tally, Error *error) {
    if (access(from, R_OK | X_OK) != 0)
        return error_errno(error, "cannot read %s", from);
    Import import = {
        .store = store, .tally = tally, .window = memory_resize(NULL, WINDOW, 1), .error = error};
    Arena arena = {0};
    bool ok = true;
    for (int blake3 = 0; ok && blake3 < 2; blake3++) {
        const char *root = blake3 ? arena_printf(&arena, "%s/blake3", from) : from;
        store_space_init(&import.target.space, store, prefix, blake3);
        // Blobs first, so that each result finds its Action and Command.
        ok = import_kind(&import, root, false) && import_kind(&import, root, true);
    }
    arena_close(&arena);
    free(import.window);
    return ok && (import.found ||
                  error_set(error, "%s is not a Bazel disk cache: it has no ac/ or cas/", from));
}

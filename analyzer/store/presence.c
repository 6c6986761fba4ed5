// Noticing that the store was deleted or moved under its writer, whose open files would go on
// taking uploads that nobody can read.
#include <fcntl.h>
#include <sys/stat.h>

#include "internal.h"

// Shorter than deleting a store takes, and long enough for the looking to cost a busy server
// little.
enum { LOOK_NANOS = NANOS / 1000 };

static bool is_at(int fd, int directory, const char *path) {
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && fstatat(directory, path, &named, 0) == 0 &&
           opened.st_ino == named.st_ino && opened.st_dev == named.st_dev;
}

static bool is_in_place(const Store *store) {
    struct stat status;
    return is_at(store->directory, AT_FDCWD, store->path) &&
           is_at(store->lock, store->directory, "lock") &&
           is_at(store->index.directory, store->directory, "index") &&
           is_at(store->packs.directories[0], store->directory, "packs") &&
           is_at(store->packs.directories[1], store->directory, "large") &&
           fstatat(store->directory, "tmp", &status, 0) == 0;
}

bool store_is_gone(Store *store) {
    uint64_t now = uv_hrtime();
    if (!store->gone && now >= store->look_at) {
        if (!is_in_place(store))
            store->gone = true;
        store->look_at = now + LOOK_NANOS;
    }
    return store->gone;
}

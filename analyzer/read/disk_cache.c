// Results are ac/XX/KEY and blobs cas/XX/HASH, where XX begins the name. BLAKE3 builds have the
// same under blake3/. Bazel 0.24 keeps ac_KEY and HASH in the directory itself.
#include "bzwhy/read/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/read/entry.h"

static const char *const hash_folders[] = {"", "/blake3"};

typedef struct {
    Arena *arena;
    EntryListings *listings;
} Listing;

static bool is_result_name(const char *name, const char *prefix, Str *key) {
    Str rest = str(name);
    return str_skip(&rest, prefix) && entry_parse_key(rest, key);
}

static bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool has_flat_result(const char *path) {
    DIR *directory = opendir(path);
    bool found = false;
    Str key;
    for (const struct dirent *entry; directory && !found && (entry = readdir(directory));)
        found = is_result_name(entry->d_name, "ac_", &key);
    if (directory)
        closedir(directory);
    return found;
}

bool disk_cache_detect(const char *path) {
    Arena arena = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(hash_folders); i++)
        found |= is_directory(arena_printf(&arena, "%s%s/ac", path, hash_folders[i])) &&
                 is_directory(arena_printf(&arena, "%s%s/cas", path, hash_folders[i]));
    arena_close(&arena);
    return found || has_flat_result(path);
}

static bool list_folder(Listing listing, const char *path, const char *prefix, Error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return !is_directory(path) || error_errno(error, "cannot list %s", path);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        Str key;
        struct stat status;
        if (is_result_name(entry->d_name, prefix, &key) &&
            fstatat(dirfd(directory), entry->d_name, &status, 0) == 0)
            vec_push(listing.listings,
                     (EntryListing){.key = arena_str(listing.arena, key),
                                    .stored_micros = units_micros(status.st_mtim)});
    }
    closedir(directory);
    return true;
}

static bool list(void *context, Arena *arena, EntryListings *listings, Error *error) {
    const char *root = context;
    Listing listing = {arena, listings};
    bool ok = list_folder(listing, root, "ac_", error);
    for (size_t i = 0; i < COUNT_OF(hash_folders); i++)
        for (unsigned start = 0; ok && start < 256; start++)
            ok = list_folder(listing,
                             arena_printf(arena, "%s%s/ac/%02x", root, hash_folders[i], start), "",
                             error);
    return ok;
}

static bool load_file(const char *path, size_t limit, Text *bytes) {
    // Without O_NONBLOCK, a named pipe in the cache would stop us for good.
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    bool ok = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    size_t left = !ok ? 0 : (uint64_t)status.st_size < limit ? (size_t)status.st_size : limit;
    text_reserve(bytes, left);
    while (ok && left) {
        ssize_t got = read(fd, bytes->data + bytes->size, left);
        ok = got > 0;
        if (ok) {
            text_truncate(bytes, bytes->size + got);
            left -= got;
        }
    }
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool load(void *context, EntryKind kind, Str hash, size_t limit, Text *bytes) {
    const char *root = context;
    // The hash comes from a user's file and becomes part of a path.
    if (!entry_parse_key(hash, &hash))
        return false;
    Text path = {0};
    bool found = false;
    for (size_t i = 0; !found && i <= COUNT_OF(hash_folders); i++) {
        text_truncate(&path, 0);
        if (i < COUNT_OF(hash_folders))
            text_printf(&path, "%s%s/%s/%.2s/", root, hash_folders[i],
                        kind == ENTRY_RESULT ? "ac" : "cas", hash.data);
        else
            text_printf(&path, "%s/%s", root, kind == ENTRY_RESULT ? "ac_" : "");
        text_add(&path, hash);
        found = load_file(path.data, limit, bytes);
    }
    text_close(&path);
    return found;
}

EntrySource disk_cache_source(const char *path) {
    return (EntrySource){.name = path, .list = list, .load = load, .context = (void *)path};
}

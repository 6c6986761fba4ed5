// Creating, opening and closing a store.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <openssl/rand.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/units.h"
#include "internal.h"

#define FORMAT_NAME "bzwhy store "
#define FORMAT_VERSION "1"

static const uint64_t STATE_MAGIC = 0x3165746174737a62U;
static const int64_t BAZEL_LEASE_MILLIS = 3 * 60 * 60 * 1000;

char *store_default_directory(Arena *arena, Error *error) {
    const char *home = files_home(FILES_CACHE, arena, error);
    return home ? arena_printf(arena, "%s/store", home) : NULL;
}

bool store_exists(const char *directory) {
    Arena arena = {0};
    bool exists = access(arena_printf(&arena, "%s/format", directory), F_OK) == 0;
    arena_close(&arena);
    return exists;
}

static const char *path_in(const Store *store, const char *name, Arena *arena) {
    return arena_printf(arena, "%s/%s", store->path, name);
}

static bool read_format(Store *store, Arena *arena, Error *error) {
    Text contents = {0};
    if (!files_read(path_in(store, "format", arena), BLOCK, &contents, error)) {
        text_close(&contents);
        return false;
    }
    Str rest = str(text_finish(&contents, arena));
    Str version = str_cut(&rest, '\n');
    if (!str_skip(&version, FORMAT_NAME))
        return error_set(error, "%s is not a bzwhy store", store->path);
    if (!str_is(version, FORMAT_VERSION))
        return error_set(error, "the store in %s has format %.*s, which needs a newer bzwhy",
                         store->path, STR_ARG(version));
    store->seed = strtoull(rest.data, NULL, 16);
    return true;
}

// The store deletes files, so it never moves in with somebody else's.
bool store_check_directory(const char *directory, Error *error) {
    Arena arena = {0};
    Strings names = {0};
    bool ok = files_make_directories(directory, error) &&
              (store_exists(directory) || files_list(directory, &arena, &names, error));
    vec_each (name, &names) {
        if (ok && !str_is_one_of(str(*name), "lock lost+found serve.log token tokens") &&
            !str_starts(str(*name), "format.") && !store_exists(directory))
            ok = error_set(error,
                           "%s holds other files, such as %s; give the store a directory of its "
                           "own (`bzwhy cache import` copies a Bazel disk cache into one)",
                           directory, *name);
    }
    vec_close(&names);
    arena_close(&arena);
    return ok;
}

static bool create_format(Store *store, Arena *arena, Error *error) {
    uint64_t seed;
    if (RAND_bytes((unsigned char *)&seed, sizeof seed) != 1)
        return error_set(error, "the system has no source of random numbers");
    const char *contents =
        arena_printf(arena, FORMAT_NAME FORMAT_VERSION "\n%016" PRIx64 "\n", seed);
    return files_replace(path_in(store, "format", arena), str(contents), error) &&
           (fsync(store->directory) == 0 || error_errno(error, "cannot sync %s", store->path));
}

// Waits a moment, for a process that is dying or that only asks who the writer is.
static bool take_lock(Store *store, Arena *arena, Error *error) {
    store->lock = openat(store->directory, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (store->lock < 0)
        return error_errno(error, "cannot open %s/lock", store->path);
    for (int tries = 0; flock(store->lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK)
            return error_errno(error, "cannot lock %s/lock", store->path);
        if (tries == 30)
            return error_set(error,
                             "the store in %s is in use by another bzwhy, process %d; stop that "
                             "one, or choose another --dir",
                             store->path, store_writer(store));
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    const char *pid = arena_printf(arena, "%-10d\n", (int)getpid());
    store->writable = true;
    return files_write_all(store->lock, pid, strlen(pid)) ||
           error_errno(error, "cannot write %s/lock", store->path);
}

static bool is_state(int fd) {
    struct stat status;
    uint64_t magic = 0;
    return fstat(fd, &status) == 0 && status.st_size == sizeof(State) &&
           pread(fd, &magic, sizeof magic, 0) == sizeof magic && magic == STATE_MAGIC;
}

// A lost state costs the counters and a rebuild of the index.
static bool write_new_state(int fd) {
    State *state = memory_alloc(1, sizeof *state);
    state->magic = STATE_MAGIC;
    state->lease_millis = BAZEL_LEASE_MILLIS;
    bool ok = ftruncate(fd, 0) == 0 && files_write_all(fd, state, sizeof *state);
    free(state);
    return ok;
}

static bool map_state(Store *store, Error *error) {
    int flags = store->writable ? O_RDWR | O_CREAT : O_RDONLY;
    int fd = openat(store->directory, "state", flags | O_CLOEXEC, 0600);
    void *state = MAP_FAILED;
    errno = fd < 0 ? errno : EIO;
    if (fd >= 0 && (is_state(fd) || (store->writable && write_new_state(fd))))
        state = mmap(NULL, sizeof(State), PROT_READ | (store->writable ? PROT_WRITE : 0),
                     MAP_SHARED, fd, 0);
    bool ok = state != MAP_FAILED || error_errno(error, "cannot open %s/state", store->path);
    store->state = ok ? state : NULL;
    if (fd >= 0)
        close(fd);
    return ok;
}

static int open_folder(const Store *store, const char *name, bool *whole) {
    if (store->writable && mkdirat(store->directory, name, 0700) == 0)
        *whole = false;
    return openat(store->directory, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool open_contents(Store *store, bool *whole, Error *error) {
    uint64_t max_size = store->state->max_size;
    packs_init(&store->packs, open_folder(store, "packs", whole),
               open_folder(store, "large", whole), &store->state->packs, max_size);
    store->has_contents = true;
    return (index_open(&store->index, open_folder(store, "index", whole), store->writable, max_size,
                       whole) &&
            store->packs.directories[0] >= 0 && store->packs.directories[1] >= 0) ||
           error_errno(error, "cannot open the store in %s", store->path);
}

static Store *store_new(const char *directory, Error *error) {
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        error_errno(error, "cannot open %s", directory);
        return NULL;
    }
    Store *store = memory_alloc(1, sizeof *store);
    store->path = memory_strdup(directory);
    store->directory = fd;
    store->lock = -1;
    pthread_mutex_init(&store->evicting, NULL);
    pthread_mutex_init(&store->noting, NULL);
    return store;
}

Store *store_open(const char *directory, Error *error) {
    if (!store_exists(directory) && errno != EACCES) {
        error_set(error, "there is no cache in %s; `bzwhy serve` starts one", directory);
        return NULL;
    }
    Store *store = store_new(directory, error);
    Arena arena = {0};
    bool whole;
    bool ok = store && read_format(store, &arena, error) && map_state(store, error) &&
              open_contents(store, &whole, error);
    arena_close(&arena);
    if (!ok)
        store_close(store);
    return ok ? store : NULL;
}

// A quarter of what is free, in whole GiB from 1 to 50.
static uint64_t default_size(const Store *store) {
    struct statvfs disk;
    uint64_t gib =
        fstatvfs(store->directory, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize >> 32 : 10;
    return (gib < 1 ? 1 : gib > 50 ? 50 : gib) << 30;
}

static void apply_options(Store *store, const StoreOptions *options) {
    State *state = store->state;
    uint64_t size = options->max_size ? options->max_size : state->max_size;
    size = size >= STORE_SMALLEST ? size : default_size(store);
    int64_t lease = options->lease_millis >= 0 ? options->lease_millis : state->lease_millis;
    if (size != state->max_size || lease != state->lease_millis)
        state->too_small_at = state->too_large_at = 0;
    state->max_size = size;
    state->lease_millis = lease;
    store->compress = options->compress;
    if (options->is_server) {
        state->upstream = UPSTREAM_NONE;
        state->upstream_problem[0] = '\0';
    }
}

static bool begin_writing(Store *store, Arena *arena, Error *error) {
    State *state = store->state;
    char boot[sizeof state->boot];
    // Within one boot the page cache has kept whatever the last writer wrote.
    os_boot_id(boot);
    bool clean = state->clean;
    bool whole = clean || (boot[0] && memcmp(boot, state->boot, sizeof boot) == 0);
    // Should recovery itself be cut short, the next start must not trust the index.
    state->clean = false;
    state->boot[0] = '\0';
    const char *tmp = path_in(store, "tmp", arena);
    if (msync(state, sizeof *state, MS_SYNC) != 0)
        return error_errno(error, "cannot write %s/state", store->path);
    if (!files_remove_tree(tmp, error) || !files_make_directories(tmp, error) ||
        !open_contents(store, &whole, error) ||
        (!(clean && whole) && !recover(store, whole, error)))
        return false;
    memcpy(state->boot, boot, sizeof boot);
    room_check_disk(store);
    return background_start(store, error);
}

Store *store_open_writable(const char *directory, const StoreOptions *options, Error *error) {
    Store *store = store_check_directory(directory, error) ? store_new(directory, error) : NULL;
    Arena arena = {0};
    bool ok = store && take_lock(store, &arena, error) &&
              (store_exists(directory) || create_format(store, &arena, error)) &&
              read_format(store, &arena, error) && map_state(store, error);
    if (ok)
        apply_options(store, options);
    ok = ok && begin_writing(store, &arena, error);
    arena_close(&arena);
    if (!ok)
        store_close(store);
    return ok ? store : NULL;
}

static void end_writing(Store *store) {
    background_stop(store);
    stats_sample(store);
    State *state = store->state;
    if (store->gone || !packs_sync(&store->packs) || !index_sync(&store->index) ||
        msync(state, sizeof *state, MS_SYNC) != 0)
        return;
    state->clean = true;
    msync(state, sizeof *state, MS_SYNC);
}

void store_close(Store *store) {
    if (!store)
        return;
    if (store->background.running)
        end_writing(store);
    if (store->has_contents) {
        packs_close(&store->packs);
        index_close(&store->index);
    }
    if (store->state)
        munmap(store->state, sizeof *store->state);
    if (store->lock >= 0)
        close(store->lock);
    close(store->directory);
    pthread_mutex_destroy(&store->evicting);
    pthread_mutex_destroy(&store->noting);
    free(store->path);
    free(store);
}

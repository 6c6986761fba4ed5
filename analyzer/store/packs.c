#include "packs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "bzwhy/base/os.h"

typedef struct {
    char text[24];
} Name;

static Name name_of(uint64_t file) {
    Name name;
    snprintf(name.text, sizeof name.text, "%" PRIu64, file);
    return name;
}

static int directory_of(const Packs *packs, uint64_t file) {
    return packs->directories[file_is_large(file)];
}

uint64_t packs_limit_for(uint64_t room) {
    uint64_t share = room / 64, most = 1U << PLACE_OFFSET_BITS;
    return share < most ? share : most;
}

void packs_fit(Packs *packs, uint64_t room) {
    uint64_t limit = packs_limit_for(room);
    packs->pack_limit = limit;
    packs->body_limit = limit / 2 < RECORD_PACKED_LIMIT ? limit / 2 : RECORD_PACKED_LIMIT;
}

void packs_init(Packs *packs, int packs_directory, int large_directory, PacksState *state,
                uint64_t max_size) {
    packs->directories[0] = packs_directory;
    packs->directories[1] = large_directory;
    packs->state = state;
    packs_fit(packs, max_size);
    packs->lane_count = max_size < 64 << 20 ? 1 : LANES;
    for (size_t i = 0; i < LANES; i++)
        pthread_mutex_init(&packs->lanes[i].lock, NULL);
    for (size_t i = 0; i < OPEN_PACKS; i++)
        pthread_rwlock_init(&packs->open[i].lock, NULL);
}

static void forget(OpenPack *open) {
    if (open->file)
        close(open->fd);
    open->file = 0;
}

static void seal(Lane *lane) {
    if (lane->file)
        close(lane->fd);
    lane->file = 0;
}

void packs_close(Packs *packs) {
    for (Lane *lane = packs->lanes; lane < packs->lanes + LANES; lane++) {
        seal(lane);
        pthread_mutex_destroy(&lane->lock);
    }
    for (size_t i = 0; i < OPEN_PACKS; i++) {
        forget(&packs->open[i]);
        pthread_rwlock_destroy(&packs->open[i].lock);
    }
    close(packs->directories[0]);
    close(packs->directories[1]);
}

Lane *packs_enter(Packs *packs) {
    for (Lane *lane = packs->lanes; lane < packs->lanes + packs->lane_count; lane++)
        if (pthread_mutex_trylock(&lane->lock) == 0)
            return lane;
    pthread_mutex_lock(&packs->lanes[0].lock);
    return packs->lanes;
}

void packs_leave(Lane *lane) {
    pthread_mutex_unlock(&lane->lock);
}

// Files below the number returned exist and are in the index, and only those in `open` can grow.
static uint64_t snapshot(Packs *packs, size_t kept_open, uint64_t open[static LANES]) {
    uint64_t next = packs->state->next;
    for (size_t i = 0; i < LANES; i++) {
        Lane *lane = &packs->lanes[i];
        pthread_mutex_lock(&lane->lock);
        if (i >= kept_open)
            seal(lane);
        open[i] = lane->file;
        pthread_mutex_unlock(&lane->lock);
    }
    return next;
}

static bool is_among(uint64_t file, const uint64_t open[static LANES]) {
    bool found = false;
    for (size_t i = 0; i < LANES; i++)
        found = found || open[i] == file;
    return found;
}

static uint64_t take_number(Packs *packs, bool large) {
    return atomic_fetch_add(&packs->state->next, 2) + large;
}

static bool start_pack(Packs *packs, Lane *lane) {
    seal(lane);
    uint64_t file = take_number(packs, false);
    lane->fd = openat(packs->directories[0], name_of(file).text,
                      O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (lane->fd < 0)
        return false;
    lane->file = file;
    lane->size = 0;
    packs->state->charged += BLOCK;
    return true;
}

bool packs_append(Packs *packs, Lane *lane, const Record *record, Str body, uint64_t *place) {
    uint64_t size = record_size(record);
    if ((!lane->file || lane->size + size > packs->pack_limit) && !start_pack(packs, lane))
        return false;
    struct iovec parts[] = {{(void *)record, record_body_offset(record)},
                            {(void *)body.data, body.size}};
    ssize_t wrote = pwritev(lane->fd, parts, 2, (off_t)lane->size);
    if (wrote != (ssize_t)size) {
        int cause = wrote < 0 ? errno : ENOSPC;
        if (ftruncate(lane->fd, (off_t)lane->size) != 0)
            seal(lane);
        errno = cause;
        return false;
    }
    *place = lane->file << PLACE_OFFSET_BITS | lane->size;
    lane->size += size;
    packs->changed = true;
    return true;
}

bool packs_adopt(Packs *packs, int directory, const char *name, uint64_t *place) {
    uint64_t file = take_number(packs, true);
    *place = file << PLACE_OFFSET_BITS;
    return renameat(directory, name, packs->directories[1], name_of(file).text) == 0;
}

int packs_open(const Packs *packs, uint64_t file) {
    return openat(directory_of(packs, file), name_of(file).text, O_RDONLY | O_CLOEXEC);
}

int64_t packs_read(Packs *packs, uint64_t place, void *data, size_t size, bool may_block) {
    uint64_t file = place_file(place);
    OpenPack *open = &packs->open[file % OPEN_PACKS];
    pthread_rwlock_rdlock(&open->lock);
    if (open->file != file) {
        pthread_rwlock_unlock(&open->lock);
        pthread_rwlock_wrlock(&open->lock);
        forget(open);
        open->fd = packs_open(packs, file);
        open->file = open->fd < 0 ? 0 : file;
    }
    int64_t got = !open->file ? -1
                  : may_block ? read_at(open->fd, data, size, place_offset(place))
                              : os_read_cached(open->fd, data, size, place_offset(place));
    pthread_rwlock_unlock(&open->lock);
    return got;
}

void packs_remove(Packs *packs, uint64_t file, uint64_t size) {
    // The last close frees the blocks, which is slow: let it be ours, outside the lock.
    int last = file_is_large(file) ? -1 : packs_open(packs, file);
    unlinkat(directory_of(packs, file), name_of(file).text, 0);
    if (!file_is_large(file)) {
        OpenPack *open = &packs->open[file % OPEN_PACKS];
        pthread_rwlock_wrlock(&open->lock);
        if (open->file == file)
            forget(open);
        pthread_rwlock_unlock(&open->lock);
        size += BLOCK;
    }
    if (last >= 0)
        close(last);
    packs->state->charged -= size;
}

int packs_compare(const void *a, const void *b) {
    return COMPARE(((const PackFile *)a)->file, ((const PackFile *)b)->file);
}

bool packs_list(const Packs *packs, bool large, PackFiles *files) {
    int fd = openat(packs->directories[large], ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory)
        return false;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        uint64_t file = strtoull(entry->d_name, NULL, 10);
        struct stat status;
        if (file > 1 && file_is_large(file) == large &&
            strcmp(entry->d_name, name_of(file).text) == 0 &&
            fstatat(fd, entry->d_name, &status, 0) == 0)
            vec_push(files, (PackFile){.file = file, .size = (uint64_t)status.st_size});
    }
    closedir(directory);
    vec_sort(files, packs_compare);
    return true;
}

PackFile *packs_find(const PackFiles *files, uint64_t file) {
    size_t low = 0;
    for (size_t count = files->count; count > 1; count -= count / 2)
        low += files->items[low + count / 2].file <= file ? count / 2 : 0;
    return files->count && files->items[low].file == file ? &files->items[low] : NULL;
}

bool packs_sync_file(const Packs *packs, uint64_t file) {
    int fd = packs_open(packs, file);
    if (fd < 0)
        return errno == ENOENT;
    bool ok = os_sync_data(fd);
    close(fd);
    return ok;
}

bool packs_list_sealed(Packs *packs, size_t kept_open, PackFiles *files) {
    uint64_t open[LANES], next = snapshot(packs, kept_open, open);
    bool ok = packs_list(packs, false, files);
    size_t count = 0;
    vec_each (pack, files)
        if (pack->file < next && !is_among(pack->file, open))
            files->items[count++] = *pack;
    files->count = count;
    return ok;
}

bool packs_is_unsynced(const Packs *packs, uint64_t file) {
    return file >= packs->state->synced || is_among(file, packs->state->unsynced_packs);
}

bool packs_lost_open_file(Packs *packs) {
    bool lost = false;
    for (Lane *lane = packs->lanes; lane < packs->lanes + LANES; lane++) {
        struct stat status;
        pthread_mutex_lock(&lane->lock);
        lost = lost || (lane->file && fstat(lane->fd, &status) == 0 && status.st_nlink == 0);
        pthread_mutex_unlock(&lane->lock);
    }
    return lost;
}

bool packs_sync(Packs *packs) {
    PacksState *state = packs->state;
    if (!atomic_exchange(&packs->changed, false) && state->synced == state->next)
        return true;
    uint64_t open[LANES], next = snapshot(packs, LANES, open);
    bool ok = true;
    for (size_t i = 0; ok && i < LANES; i++)
        ok = packs_sync_file(packs, state->unsynced_packs[i]);
    for (uint64_t file = state->synced; ok && file < next; file++)
        ok = packs_sync_file(packs, file);
    if (ok && state->synced < next)
        ok = fsync(packs->directories[0]) == 0 && fsync(packs->directories[1]) == 0;
    if (ok) {
        memcpy(state->unsynced_packs, open, sizeof open);
        state->synced = next;
    } else {
        packs->changed = true;
    }
    return ok;
}

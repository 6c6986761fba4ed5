#include "packs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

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

void packs_init(Packs *packs, int packs_directory, int large_directory, PacksState *state,
                uint64_t max_size) {
    packs->directories[0] = packs_directory;
    packs->directories[1] = large_directory;
    packs->state = state;
    // Space comes back a pack at a time, so a small store needs small packs.
    uint64_t share = max_size / 64, most = 1U << PLACE_OFFSET_BITS;
    packs->pack_limit = share < most ? share : most;
    packs->body_limit = share / 2 < RECORD_PACKED_LIMIT ? share / 2 : RECORD_PACKED_LIMIT;
    pthread_mutex_init(&packs->appending, NULL);
    for (size_t i = 0; i < OPEN_PACKS; i++)
        pthread_rwlock_init(&packs->open[i].lock, NULL);
}

static void forget(OpenPack *open) {
    if (open->file)
        close(open->fd);
    open->file = 0;
}

void packs_close(Packs *packs) {
    packs_seal(packs);
    for (size_t i = 0; i < OPEN_PACKS; i++) {
        forget(&packs->open[i]);
        pthread_rwlock_destroy(&packs->open[i].lock);
    }
    pthread_mutex_destroy(&packs->appending);
    close(packs->directories[0]);
    close(packs->directories[1]);
}

void packs_seal(Packs *packs) {
    if (packs->active)
        close(packs->active_fd);
    packs->active = 0;
}

static uint64_t take_number(Packs *packs, bool large) {
    packs->changed = true;
    packs->state->next += 2;
    return packs->state->next - 2 + large;
}

static bool start_pack(Packs *packs) {
    packs_seal(packs);
    uint64_t file = take_number(packs, false);
    packs->active_fd = openat(packs->directories[0], name_of(file).text,
                              O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (packs->active_fd < 0)
        return false;
    packs->active = file;
    packs->active_size = 0;
    packs->state->charged += BLOCK;
    return true;
}

bool packs_append(Packs *packs, const Record *record, Str body, uint64_t *place) {
    uint64_t size = record_size(record);
    if ((!packs->active || packs->active_size + size > packs->pack_limit) && !start_pack(packs))
        return false;
    struct iovec parts[] = {{(void *)record, record_body_offset(record)},
                            {(void *)body.data, body.size}};
    ssize_t wrote = pwritev(packs->active_fd, parts, 2, (off_t)packs->active_size);
    if (wrote != (ssize_t)size) {
        int cause = wrote < 0 ? errno : ENOSPC;
        if (ftruncate(packs->active_fd, (off_t)packs->active_size) != 0)
            packs_seal(packs);
        errno = cause;
        return false;
    }
    *place = packs->active << PLACE_OFFSET_BITS | packs->active_size;
    packs->active_size += size;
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

int64_t packs_read(Packs *packs, uint64_t place, void *data, size_t size) {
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
    int64_t got = open->file ? read_at(open->fd, data, size, place_offset(place)) : -1;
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

static int compare_files(const void *a, const void *b) {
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
    vec_sort(files, compare_files);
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
    bool ok = fdatasync(fd) == 0;
    close(fd);
    return ok;
}

bool packs_sync(Packs *packs) {
    PacksState *state = packs->state;
    pthread_mutex_lock(&packs->appending);
    uint64_t next = state->next, active = packs->active;
    bool wanted = packs->changed || state->synced < next;
    packs->changed = false;
    pthread_mutex_unlock(&packs->appending);
    if (!wanted)
        return true;

    bool ok = packs_sync_file(packs, state->unsynced_pack);
    for (uint64_t file = state->synced; ok && file < next; file++)
        ok = packs_sync_file(packs, file);
    if (ok && state->synced < next)
        ok = fsync(packs->directories[0]) == 0 && fsync(packs->directories[1]) == 0;
    if (ok) {
        state->unsynced_pack = active;
        state->synced = next;
    }
    return ok;
}

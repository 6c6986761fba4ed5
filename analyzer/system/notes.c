// The folder holds `hashes-1`, an array of FileHash, and a zstd file `listing-1-KEY` for each list
// of files. Whatever is missing or damaged is worked out again, or done without.
#include "notes.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/packed.h"

#define HASHES "hashes-1"
#define LISTING "listing-1-"

// A system has about 15,000 files, whose listings take 250 KB.
enum { HASH_LIMIT = 250000, WORTH_SAVING = 100, PLAIN_LIMIT = 64 << 20 };

typedef struct {
    uint64_t key, hash;
} FileHash;

struct SystemNotes {
    char *directory;
    uint64_t room; // half for listings, a quarter for hashes, and a quarter for writing either
    pthread_mutex_t lock;
    bool is_loaded;
    VEC(FileHash) hashes;
    Map by_key;
    size_t unsaved;
};

SystemNotes *system_notes_open(const char *directory, uint64_t room) {
    SystemNotes *notes = memory_alloc(1, sizeof *notes);
    notes->directory = memory_strdup(directory);
    notes->room = room;
    pthread_mutex_init(&notes->lock, NULL);
    return notes;
}

void system_notes_close(SystemNotes *notes) {
    if (!notes)
        return;
    pthread_mutex_destroy(&notes->lock);
    vec_close(&notes->hashes);
    map_close(&notes->by_key);
    free(notes->directory);
    free(notes);
}

static void save(const SystemNotes *notes, const char *path, Str contents) {
    Text packed = {0};
    packed_add(&packed, contents);
    Error ignored;
    if (packed.size <= notes->room / 4) {
        mkdir(notes->directory, 0700);
        files_replace(path, text_str(&packed), &ignored);
    }
    text_close(&packed);
}

static bool load(const char *path, Text *contents) {
    Text packed = {0};
    bool ok = files_read_plain(path, PLAIN_LIMIT, &packed) &&
              packed_expand(text_str(&packed), PLAIN_LIMIT, contents);
    text_close(&packed);
    return ok;
}

// Once full, it starts afresh: most of the files are long gone by then.
static void add_hash(SystemNotes *notes, FileHash known) {
    if (notes->hashes.count >= HASH_LIMIT) {
        notes->hashes.count = 0;
        map_close(&notes->by_key);
    }
    vec_push(&notes->hashes, known);
    *map_slot(&notes->by_key, known.key) = (uint32_t)notes->hashes.count;
}

static void load_hashes(SystemNotes *notes) {
    Arena arena = {0};
    Text bytes = {0};
    load(arena_printf(&arena, "%s/" HASHES, notes->directory), &bytes);
    for (size_t at = 0; at + sizeof(FileHash) <= bytes.size; at += sizeof(FileHash)) {
        FileHash known;
        memcpy(&known, bytes.data + at, sizeof known);
        add_hash(notes, known);
    }
    notes->is_loaded = true;
    text_close(&bytes);
    arena_close(&arena);
}

bool notes_find_hash(SystemNotes *notes, uint64_t key, uint64_t *hash) {
    pthread_mutex_lock(&notes->lock);
    if (!notes->is_loaded)
        load_hashes(notes);
    uint32_t at = map_get(&notes->by_key, key);
    if (at)
        *hash = notes->hashes.items[at - 1].hash;
    pthread_mutex_unlock(&notes->lock);
    return at;
}

void notes_add_hash(SystemNotes *notes, uint64_t key, uint64_t hash) {
    pthread_mutex_lock(&notes->lock);
    add_hash(notes, (FileHash){key, hash});
    notes->unsaved++;
    pthread_mutex_unlock(&notes->lock);
}

void notes_save_hashes(SystemNotes *notes) {
    Arena arena = {0};
    pthread_mutex_lock(&notes->lock);
    if (notes->room && notes->unsaved >= WORTH_SAVING) {
        save(notes, arena_printf(&arena, "%s/" HASHES, notes->directory),
             (Str){(const char *)notes->hashes.items, notes->hashes.count * sizeof(FileHash)});
        notes->unsaved = 0;
    }
    pthread_mutex_unlock(&notes->lock);
    arena_close(&arena);
}

typedef struct {
    const char *path;
    struct stat status;
} Saved;

static int compare_newest_first(const void *a, const void *b) {
    return COMPARE(((const Saved *)b)->status.st_mtime, ((const Saved *)a)->status.st_mtime);
}

static void prune_listings(const SystemNotes *notes, Arena *arena) {
    Strings names = {0};
    VEC(Saved) listings = {0};
    Error ignored;
    files_list(notes->directory, arena, &names, &ignored);
    vec_each (name, &names) {
        Saved saved = {.path = arena_printf(arena, "%s/%s", notes->directory, *name)};
        if (str_starts(str(*name), LISTING) && stat(saved.path, &saved.status) == 0)
            vec_push(&listings, saved);
    }
    vec_sort(&listings, compare_newest_first);
    uint64_t total = 0;
    vec_each (saved, &listings) {
        total += saved->status.st_size + saved->status.st_blksize;
        if (total > notes->room / 2)
            unlink(saved->path);
    }
    vec_close(&listings);
    vec_close(&names);
}

static const char *listing_path(const SystemNotes *notes, uint64_t key, Arena *arena) {
    return arena_printf(arena, "%s/" LISTING "%016" PRIx64, notes->directory, key);
}

void notes_save_listing(SystemNotes *notes, uint64_t key, Str listing) {
    Arena arena = {0};
    const char *path = listing_path(notes, key, &arena);
    if (notes->room && utimensat(AT_FDCWD, path, NULL, 0) != 0) {
        save(notes, path, listing);
        prune_listings(notes, &arena);
    }
    arena_close(&arena);
}

bool notes_load_listing(SystemNotes *notes, uint64_t key, Text *listing) {
    Arena arena = {0};
    bool ok = load(listing_path(notes, key, &arena), listing);
    arena_close(&arena);
    return ok;
}

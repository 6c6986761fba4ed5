#include "usage.h"

#include <pthread.h>
#include <stdio.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/json_text.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"

enum { ROW_LIMIT = 256, CONFLICT_LIMIT = 64, PATH_ROOM = 256, FILE_LIMIT = 8 << 20, FORMAT = 1 };

typedef struct {
    char prefix[STORE_PREFIX_LIMIT + 1], path[PATH_ROOM];
    uint64_t times;
    int64_t last;
} ConflictRow;

struct Usage {
    char *path;
    uint64_t saved; // a hash of what is in the file
    pthread_mutex_t lock;
    size_t row_count;
    UsageRow rows[ROW_LIMIT], overflow;
    ConflictRow conflicts[CONFLICT_LIMIT];
};

UsageRow *usage_row(Usage *usage, const char *token, Str prefix) {
    pthread_mutex_lock(&usage->lock);
    UsageRow *row = usage->rows, *end = row + usage->row_count;
    while (row < end && !(strcmp(row->token, token) == 0 && str_is(prefix, row->prefix)))
        row++;
    if (row == usage->rows + ROW_LIMIT) {
        row = &usage->overflow;
    } else if (row == end) {
        snprintf(row->token, sizeof row->token, "%s", token);
        snprintf(row->prefix, sizeof row->prefix, "%.*s", STR_ARG(prefix));
        usage->row_count++;
    }
    pthread_mutex_unlock(&usage->lock);
    return row;
}

static UsageMark count_now(const UsageRow *row) {
    return (UsageMark){units_now_millis(), row->hits, row->misses, row->evicted_misses};
}

void usage_note_eviction(UsageRow *row, uint64_t needed_size) {
    row->evicted_misses++;
    for (uint64_t old = row->needed_size;
         old < needed_size && !atomic_compare_exchange_weak(&row->needed_size, &old, needed_size);)
        continue;
}

// A new one takes the place of the oldest.
static ConflictRow *find_conflict(Usage *usage, Str prefix, Str path) {
    ConflictRow *oldest = usage->conflicts;
    path.size = path.size < PATH_ROOM ? path.size : PATH_ROOM - 1;
    for (ConflictRow *row = usage->conflicts; row < usage->conflicts + CONFLICT_LIMIT; row++) {
        if (str_is(prefix, row->prefix) && str_is(path, row->path))
            return row;
        oldest = row->last < oldest->last ? row : oldest;
    }
    *oldest = (ConflictRow){0};
    snprintf(oldest->prefix, sizeof oldest->prefix, "%.*s", STR_ARG(prefix));
    snprintf(oldest->path, sizeof oldest->path, "%.*s", STR_ARG(path));
    return oldest;
}

void usage_note_conflict(void *context, Str prefix, Str path) {
    Usage *usage = context;
    pthread_mutex_lock(&usage->lock);
    ConflictRow *row = find_conflict(usage, prefix, path);
    row->times++;
    row->last = units_now_millis();
    pthread_mutex_unlock(&usage->lock);
}

static int compare_conflicts(const void *a, const void *b) {
    return COMPARE(((const Conflict *)b)->times, ((const Conflict *)a)->times);
}

CacheUse usage_read(Usage *usage, Str visible, Str prefix, int64_t since, Arena *arena) {
    CacheUse use = {.known = true};
    pthread_mutex_lock(&usage->lock);
    for (UsageRow *row = usage->rows; row < usage->rows + usage->row_count; row++) {
        UsageMark added = marks_since(&row->marks, count_now(row), since);
        if (store_prefix_within(str(row->prefix), visible))
            arena_push(arena, &use.tokens,
                       (HitRate){row->token, row->prefix, added.hits, added.misses});
        if (!str_is(prefix, row->prefix) || !added.evicted_misses)
            continue;
        use.evicted_misses += added.evicted_misses;
        use.needed_size = row->needed_size > use.needed_size ? row->needed_size : use.needed_size;
    }
    for (ConflictRow *row = usage->conflicts; row < usage->conflicts + CONFLICT_LIMIT; row++)
        if (row->times && row->last >= since && str_is(prefix, row->prefix))
            arena_push(arena, &use.conflicts,
                       (Conflict){arena_strdup(arena, row->prefix), arena_strdup(arena, row->path),
                                  row->times, row->last});
    pthread_mutex_unlock(&usage->lock);
    vec_sort(&use.conflicts, compare_conflicts);
    return use;
}

UsageTimes usage_times(Usage *usage, Str prefix) {
    UsageTimes times = {0};
    pthread_mutex_lock(&usage->lock);
    for (UsageRow *row = usage->rows; row < usage->rows + usage->row_count; row++) {
        if (!str_is(prefix, row->prefix))
            continue;
        times.uploaded = row->uploaded > times.uploaded ? row->uploaded : times.uploaded;
        times.missed = row->missed > times.missed ? row->missed : times.missed;
    }
    pthread_mutex_unlock(&usage->lock);
    return times;
}

static json_t *usage_json(Usage *usage) {
    json_t *rows = json_array(), *conflicts = json_array();
    pthread_mutex_lock(&usage->lock);
    for (UsageRow *row = usage->rows; row < usage->rows + usage->row_count; row++)
        json_array_append_new(rows,
                              json_pack("[o s I I I I I I o]", json_text_string(str(row->token)),
                                        row->prefix, (json_int_t)row->hits, (json_int_t)row->misses,
                                        (json_int_t)row->evicted_misses,
                                        (json_int_t)row->needed_size, (json_int_t)row->uploaded,
                                        (json_int_t)row->missed, marks_json(&row->marks)));
    for (ConflictRow *row = usage->conflicts; row < usage->conflicts + CONFLICT_LIMIT; row++)
        if (row->times)
            json_array_append_new(
                conflicts, json_pack("[s o I I]", row->prefix, json_text_string(str(row->path)),
                                     (json_int_t)row->times, (json_int_t)row->last));
    pthread_mutex_unlock(&usage->lock);
    return json_pack("{si so so}", "format", FORMAT, "rows", rows, "conflicts", conflicts);
}

static void restore(Usage *usage, const json_t *saved) {
    const char *prefix, *name;
    json_int_t counts[6];
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(saved, "rows"), index, each) {
        if (json_unpack(each, "[s s I I I I I I]", &name, &prefix, counts, counts + 1, counts + 2,
                        counts + 3, counts + 4, counts + 5) != 0)
            continue;
        UsageRow *row = usage_row(usage, name, str(prefix));
        row->hits = counts[0];
        row->misses = counts[1];
        row->evicted_misses = counts[2];
        row->needed_size = counts[3];
        row->uploaded = counts[4];
        row->missed = counts[5];
        marks_restore(&row->marks, json_array_get(each, 8));
    }
    json_array_foreach(json_object_get(saved, "conflicts"), index, each) {
        if (json_unpack(each, "[s s I I]", &prefix, &name, counts, counts + 1) != 0)
            continue;
        ConflictRow *row = find_conflict(usage, str(prefix), str(name));
        row->times = counts[0];
        row->last = counts[1];
    }
}

// Returns whether it differs from the last time.
static bool add_if_new(Usage *usage, Text *text) {
    uint64_t before = usage->saved;
    json_text_add_line(text, usage_json(usage));
    usage->saved = hash_str(text_str(text));
    return usage->saved != before;
}

Usage *usage_open(const char *directory) {
    Usage *usage = memory_alloc(1, sizeof *usage);
    Text text = {0};
    Error ignored;
    pthread_mutex_init(&usage->lock, NULL);
    text_printf(&text, "%s/usage", directory);
    usage->path = memory_strdup(text.data);
    text_truncate(&text, 0);
    files_read(usage->path, FILE_LIMIT, &text, &ignored);
    json_t *saved = json_loads(text.data, 0, NULL);
    if (json_integer_value(json_object_get(saved, "format")) == FORMAT)
        restore(usage, saved);
    json_decref(saved);
    text_truncate(&text, 0);
    add_if_new(usage, &text);
    text_close(&text);
    return usage;
}

void usage_save(Usage *usage) {
    pthread_mutex_lock(&usage->lock);
    for (UsageRow *row = usage->rows; row < usage->rows + usage->row_count; row++)
        marks_add(&row->marks, count_now(row));
    pthread_mutex_unlock(&usage->lock);
    Text text = {0};
    Error ignored;
    if (add_if_new(usage, &text) && !files_replace(usage->path, text_str(&text), &ignored))
        usage->saved = 0;
    text_close(&text);
}

void usage_close(Usage *usage) {
    if (!usage)
        return;
    for (UsageRow *row = usage->rows; row < usage->rows + usage->row_count; row++)
        vec_close(&row->marks);
    pthread_mutex_destroy(&usage->lock);
    free(usage->path);
    free(usage);
}

#include "bzwhy/history/redact.h"

#include <fcntl.h>
#include <openssl/rand.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/mask.h"

// A secret that only an option shows to be one is known for this many builds after.
enum { ENTRIES_LEARNED = 16 };

static bool read_key(int fd, SecretKey *key) {
    SecretKey stored;
    if (pread(fd, stored.bytes, sizeof stored.bytes, 0) != sizeof stored.bytes)
        return false;
    *key = stored;
    return true;
}

// Replaces `key` with the one that is at `path` already, or else stores it there.
static void agree_on_key(const char *path, SecretKey *key) {
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    flock(fd, LOCK_EX);
    if (!read_key(fd, key) && files_write_all(fd, key->bytes, sizeof key->bytes))
        fsync(fd);
    close(fd);
}

bool redact_read_key(History *history) {
    if (history->has_key || !history->directory)
        return history->has_key;
    int fd = open(archive_path(history, "key"), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    history->has_key = read_key(fd, &history->key);
    close(fd);
    return history->has_key;
}

void redact_make_key(History *history) {
    if (redact_read_key(history))
        return;
    if (RAND_bytes(history->key.bytes, sizeof history->key.bytes) != 1)
        memory_exhausted();
    Error ignored;
    const char *home = archive_home(&history->arena, &ignored);
    if (home)
        agree_on_key(arena_printf(&history->arena, "%s/key", home), &history->key);
    agree_on_key(archive_path(history, "key"), &history->key);
    history->has_key = true;
}

void redact_start(History *history, Secrets *secrets) {
    redact_read_key(history);
    secrets_init_sealing(secrets, &history->key);
    vec_each (entry, &history->entries)
        if (history_position(history, entry) <= ENTRIES_LEARNED)
            mask_learn_build(&entry->build, secrets);
}

typedef struct {
    const Pair *pair; // which is sealed in place
    uint64_t mark;    // as it was
} Marked;

typedef VEC(Marked) MarkedPairs;

static uint64_t mark_of(const Run *run, const Pair *pair) {
    return shell_mark(run_text(run, pair->name), run_str(run, pair->value));
}

static void list_variables(const Run *run, Map *seen, MarkedPairs *pairs) {
    vec_each (spawn, &run->spawns)
        vec_each (pair, &spawn->env)
            if (!(*map_slot(seen, map_pair(pair->name, pair->value)))++)
                vec_push(pairs, (Marked){pair, mark_of(run, pair)});
}

// The old one goes: it has no key, so it would confirm a guess at the secret.
static void replace_mark(ShellMarks *marks, uint64_t old, uint64_t sealed) {
    bool found = false;
    vec_each (mark, marks)
        found |= *mark == old;
    if (!found)
        return;
    size_t kept = 0;
    vec_each (mark, marks)
        if (*mark != old && *mark != sealed)
            marks->items[kept++] = *mark;
    marks->items[kept++] = sealed;
    marks->count = kept;
}

void redact_runs(History *history, Secrets *secrets, Run *runs, size_t count) {
    MarkedPairs variables = {0};
    Map seen = {0};
    for (size_t i = 0; i < count; i++)
        list_variables(&runs[i], &seen, &variables);
    if (count)
        mask_runs(runs, count, secrets);
    vec_each (variable, &variables)
        if (mark_of(runs, variable->pair) != variable->mark)
            replace_mark(&history->inherited, variable->mark, mark_of(runs, variable->pair));
    map_close(&seen);
    vec_close(&variables);
}

void redact_learn_shell(Secrets *secrets) {
    for (char **variable = environ; *variable; variable++) {
        Str value = str(*variable), name = str_cut(&value, '=');
        secrets_learn(secrets, name, value);
    }
}

void redact_build(History *history, Build *build) {
    Secrets secrets;
    redact_make_key(history);
    redact_start(history, &secrets);
    redact_learn_shell(&secrets);
    mask_learn_build(build, &secrets);
    mask_build(build, &secrets);
    secrets_close(&secrets);
}

// What is stored has no secret but its seals, and most of it has none.
static void number(History *history, const char **text) {
    if (*text && secrets_is_masked(str(*text)))
        *text = mask_text(*text, &history->numbering, &history->arena);
}

// Sets the fields of a view, whose own arena is an entry's.
static void number_fields(History *history, Build *view) {
    Arena entrys = view->arena, scratch = {0};
    for (const BuildField *field = build_fields; field->name; field++) {
        const char *sealed = build_field_get(view, field, &scratch), *numbered = sealed;
        number(history, &numbered);
        if (numbered == sealed)
            continue;
        view->arena = history->arena;
        build_field_set(view, field, numbered);
        history->arena = view->arena;
    }
    view->arena = entrys;
    arena_close(&scratch);
}

// The timeline's Builds share their options with the entries, which must keep their seals.
static void number_build(History *history, Build *build) {
    Options sealed = build->options;
    build->options = (Options){.known = sealed.known};
    vec_each (option, &sealed) {
        arena_push(&history->arena, &build->options, *option);
        number(history, &vec_last(&build->options)->text);
    }
    number_fields(history, build);
}

static void start_numbering(History *history) {
    secrets_close(&history->numbering);
    secrets_init_keyed(&history->numbering, redact_read_key(history) ? &history->key : NULL);
}

Secrets *redact_number_timeline(History *history) {
    start_numbering(history);
    vec_each (build, &history->timeline)
        number_build(history, build);
    vec_each (headline, &history->headlines) {
        number(history, &headline->subject);
        number(history, &headline->title);
    }
    return &history->numbering;
}

void redact_number_entries(History *history) {
    start_numbering(history);
    vec_each (entry, &history->entries) {
        number_build(history, &entry->build);
        vec_each (cause, &entry->causes)
            number(history, &cause->title);
    }
}

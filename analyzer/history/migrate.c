#include "bzwhy/history/migrate.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/history/params.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/model/mask.h"

enum { PARAM_FILE_LIMIT = 32 << 20 };

static const char NUMBERED[] = "<secret ", SEALED[] = "<secret:", ARROW[] = " → ";

typedef struct {
    History *history;
    Secrets secrets;
    Variables restored; // from an option's old value to its new one
    Arena arena;
} Migration;

static void add_if_sealed(Pool *words, Str word) {
    if (str_contains(word, SEALED))
        pool_intern(words, word);
}

static void add_pairs(Pool *words, const Run *run, Pairs pairs, Arena *arena) {
    vec_each (pair, &pairs)
        if (str_contains(run_str(run, pair->value), SEALED))
            pool_intern(words, str(arena_printf(arena, "%s=%s", run_text(run, pair->name),
                                                run_text(run, pair->value))));
}

// All with a seal that an option could have given the Run's actions.
static void list_words(History *history, const Run *run, Pool *words) {
    Arena arena = {0};
    Indexes seen = {0};
    vec_each (spawn, &run->spawns) {
        vec_each (arg, &spawn->args)
            if (indexes_visit(&seen, *arg, true))
                add_if_sealed(words, run_str(run, *arg));
        add_pairs(words, run, spawn->env, &arena);
        add_pairs(words, run, spawn->platform, &arena);
    }
    Contents contents = params_contents(history);
    Text lines = {0};
    vec_each (file, &run->files) {
        text_truncate(&lines, 0);
        if (str_ends(run_str(run, file->path), ".params"))
            contents.load(contents.context, run_str(run, file->digest), PARAM_FILE_LIMIT, &lines);
        for (Str rest = text_str(&lines); rest.size;)
            add_if_sealed(words, str_cut(&rest, '\n'));
    }
    text_close(&lines);
    vec_close(&seen);
    arena_close(&arena);
}

// The only word that is `value` with something else for its placeholder, or NULL.
static const char *find_match(const Pool *words, const char *value) {
    const char *placeholder = strstr(value, NUMBERED);
    const char *end = strchr(placeholder, '>');
    const char *match = NULL;
    for (Id id = 1; end && id < words->entries.count; id++) {
        if (strncmp(pool_text(words, id), value, (size_t)(placeholder - value)) != 0 ||
            !str_ends(pool_str(words, id), end + 1))
            continue;
        if (match)
            return NULL;
        match = pool_text(words, id);
    }
    return match;
}

static const char *replace(const char *text, const char *old, const char *fresh, Arena *arena) {
    const char *at = text ? strstr(text, old) : NULL;
    return at ? arena_printf(arena, "%.*s%s%s", (int)(at - text), text, fresh, at + strlen(old))
              : text;
}

static const char *old_value(const Option *option) {
    const char *value = option_value(option);
    return value && strstr(value, NUMBERED) ? value : NULL;
}

// A number stood for the same secret in every build, so one Run that shows it serves them all.
static void learn_options(Migration *migration, const Run *run, const Build *build) {
    Pool words;
    pool_init(&words);
    bool listed = false;
    vec_each (option, &build->options) {
        const char *old = old_value(option);
        if (!old || variables_get(&migration->restored, old))
            continue;
        if (!listed)
            list_words(migration->history, run, &words);
        listed = true;
        const char *match = find_match(&words, old);
        Arena *arena = &migration->arena;
        if (match)
            arena_push(arena, &migration->restored,
                       (Variable){arena_strdup(arena, old), arena_strdup(arena, match)});
    }
    pool_close(&words);
}

static void restore_options(const Migration *migration, Build *build) {
    vec_each (option, &build->options) {
        const char *old = old_value(option);
        const char *fresh = old ? variables_get(&migration->restored, old) : NULL;
        if (!fresh)
            continue;
        option->text = replace(option->text, old, fresh, &build->arena);
        build->command_line = replace(build->command_line, old, fresh, &build->arena);
    }
}

void migrate_options(History *history, const Run *run, Build *build) {
    Migration migration = {.history = history};
    learn_options(&migration, run, build);
    restore_options(&migration, build);
    arena_close(&migration.arena);
}

// `entry` is the one whose snapshot it is, or NULL. One that is damaged stays so, and says so when
// it is needed.
static bool migrate_snapshot(Migration *migration, const char *path, HistoryEntry *entry,
                             Error *error) {
    History *history = migration->history;
    Pool pool;
    Runs runs = {0};
    pool_init(&pool);
    bool loaded = snapshot_load(path, &pool, &runs, error);
    redact_runs(history, &migration->secrets, runs.items, runs.count);
    vec_each (run, &runs) {
        params_migrate(history, run, &migration->secrets);
        learn_options(migration, run, entry ? &entry->build : &run->build);
        restore_options(migration, &run->build);
    }
    bool ok = !loaded || snapshot_save(path, runs.items, runs.count, &pool, NULL, error);
    runs_close(&runs);
    pool_close(&pool);
    return ok;
}

// In "NAME=OLD → NEW", nothing but the old value shows that the new one is a secret.
static const char *seal_title(Migration *migration, const char *title) {
    Arena *arena = &migration->history->arena;
    const char *sealed = mask_text(title, &migration->secrets, arena);
    const char *arrow = sealed != title ? strstr(sealed, ARROW) : NULL;
    if (!arrow || arrow[-1] != '>' || secrets_is_masked(str(arrow)))
        return sealed;
    Text text = {0};
    const char *value = arrow + strlen(ARROW);
    text_add(&text, (Str){sealed, (size_t)(value - sealed)});
    secrets_mask(&migration->secrets, str("secret"), str(value), &text);
    return text_finish(&text, arena);
}

static void migrate_cause(Migration *migration, HistoryCause *cause) {
    if (!cause->title)
        return;
    bool by_title = cause->fingerprint == hash_str(str(cause->title));
    cause->title = seal_title(migration, cause->title);
    cause->subject = mask_text(cause->subject, &migration->secrets, &migration->history->arena);
    if (by_title)
        cause->fingerprint = hash_str(str(cause->title));
}

bool migrate_history(History *history, Error *error) {
    Migration migration = {.history = history};
    redact_make_key(history);
    redact_start(history, &migration.secrets);
    bool ok = true;
    vec_each (entry, &history->entries)
        ok = ok &&
             (!entry->bytes ||
              migrate_snapshot(&migration, archive_run_path(history, entry->number), entry, error));
    const uint32_t baselines[] = {history->last_ran_baseline, history->baseline};
    for (size_t i = 0; ok && i < COUNT_OF(baselines); i++)
        ok =
            migrate_snapshot(&migration, archive_baseline_path(history, baselines[i]), NULL, error);
    if (ok)
        params_drop_unmigrated(history);
    vec_each (entry, &history->entries) {
        mask_build(&entry->build, &migration.secrets);
        restore_options(&migration, &entry->build);
        vec_each (cause, &entry->causes)
            migrate_cause(&migration, cause);
        migrate_cause(&migration, &entry->only_change);
    }
    secrets_close(&migration.secrets);
    arena_close(&migration.arena);
    return ok;
}

// Puts the log's builds among the recorded ones, in order of time.
#include "bzwhy/history/logged.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/repositories.h"
#include "bzwhy/model/mask.h"

// Between the recorder's clock readings and the server's.
enum { CLOCK_SLACK = 200 };

typedef struct {
    Map index_by_hash; // + 1
    Strings values;
} Sealed;

static uint64_t hash_variable(const Variable *variable) {
    return hash_pair(hash_str(str(variable->name)), hash_str(str(variable->value)));
}

// Thousands of commands have much the same environment.
static void seal_client(LoggedCommand *command, Sealed *sealed, Secrets *secrets) {
    vec_each (variable, &command->client) {
        uint32_t *index = map_slot(&sealed->index_by_hash, hash_variable(variable));
        if (!*index) {
            vec_push(&sealed->values,
                     mask_named(variable->name, variable->value, secrets, &command->build.arena));
            *index = (uint32_t)sealed->values.count;
        }
        variable->value = sealed->values.items[*index - 1];
    }
}

static uint64_t hash_settings(const Build *build) {
    uint64_t hash = 0;
    vec_each (option, &build->options)
        hash = hash_pair(hash, hash_str(str(option->text)));
    vec_each (variable, &build->shell)
        hash = hash_pair(hash, hash_variable(variable));
    return hash;
}

// The same seals as the recorder's, so that both kinds of entry compare.
static void seal_builds(History *history) {
    const Reconstruction *all = history->reconstruction;
    Secrets secrets;
    Sealed sealed = {0};
    redact_start(history, &secrets);
    redact_learn_shell(&secrets);
    Map learned = {0};
    for (size_t i = 0; i < reconstruction_count(all); i++) {
        const Build *build = &reconstruction_command(all, i)->build;
        if (!(*map_slot(&learned, hash_settings(build)))++)
            mask_learn_build(build, &secrets);
    }
    map_close(&learned);
    for (size_t i = 0; i < reconstruction_count(all); i++) {
        LoggedCommand *command = reconstruction_command(all, i);
        mask_build(&command->build, &secrets);
        seal_client(command, &sealed, &secrets);
    }
    secrets_close(&secrets);
    map_close(&sealed.index_by_hash);
    vec_close(&sealed.values);
}

static void find_refetches(History *history, const char *output_base) {
    const Reconstruction *all = history->reconstruction;
    const char *workspace = reconstruction_workspace(all);
    RepositoryWatch *watch =
        repositories_open(history, output_base, workspace ? workspace : "", WATCH_ONLY);
    for (size_t i = 0; i < reconstruction_count(all); i++) {
        LoggedCommand *command = reconstruction_command(all, i);
        command->build.start_seconds = number_of(command->typed / 1000);
        if (command->build.options.known)
            repositories_observe(watch, &command->build, &command->client, command->last_heard);
    }
    repositories_close(watch);
}

static bool is_same_command(const HistoryEntry *entry, const LoggedCommand *command) {
    const Build *recorded = &entry->build, *logged = &command->build;
    return !strings_differ(recorded->output_base, logged->output_base) &&
           !strings_differ(recorded->command, logged->command) &&
           (!recorded->invocation_id || !*recorded->invocation_id || entry->gap ||
            !strings_differ(recorded->invocation_id, logged->invocation_id));
}

// Sets each recorded entry's `logged`, and marks its commands as taken. It has two where the
// recorder had to start Bazel again.
static void match_recorded(History *history, bool *taken) {
    const Reconstruction *all = history->reconstruction;
    size_t arrived = 0, count = reconstruction_count(all);
    int64_t previous = 0;
    vec_each (entry, &history->entries) {
        int64_t start =
            entry->wall_millis ? entry->finished - entry->wall_millis - CLOCK_SLACK : previous;
        while (arrived < count && reconstruction_command(all, arrived)->arrived <= entry->finished)
            arrived++;
        for (size_t i = arrived; i-- > 0 && reconstruction_command(all, i)->arrived >= start;) {
            const LoggedCommand *command = reconstruction_command(all, i);
            bool is_attempt = entry->gap && command->build.exit_code.value &&
                              command->arrived >= start + CLOCK_SLACK;
            if (taken[i] || (entry->logged && !is_attempt) || !is_same_command(entry, command))
                continue;
            taken[i] = true;
            entry->logged = entry->logged ? entry->logged : (uint32_t)i + 1;
        }
        previous = entry->finished;
    }
}

static void estimate(History *history, HistoryEntry *entry) {
    entry->ran = reconstruction_estimate(history->reconstruction, entry->logged - 1);
    entry->build.spawns_run = number_of(entry->ran.spawns);
    entry->unrecorded = true;
}

// Its Build is a view of the command's.
static HistoryEntry entry_of(History *history, size_t index, uint32_t number) {
    LoggedCommand *command = reconstruction_command(history->reconstruction, index);
    command->build.number = number;
    HistoryEntry entry = {.job = "",
                          .build = command->build,
                          .finished = command->last_heard,
                          .logged = (uint32_t)index + 1};
    entry.build.arena = (Arena){0};
    logged_command_time(command, 0, &entry.build);
    entry.wall_millis = entry.build.wall.millis.value;
    estimate(history, &entry);
    return entry;
}

static void renumber_recorded(History *history, HistoryEntry *entry, uint32_t added) {
    entry->build.number = entry->number + added;
    if (!entry->logged)
        return;
    // The recorder's own options are no part of what was typed.
    Build *logged = &reconstruction_command(history->reconstruction, entry->logged - 1)->build;
    logged->number = entry->build.number;
    if (entry->build.command_line)
        logged->command_line = build_keep(logged, entry->build.command_line);
    if (entry->gap)
        estimate(history, entry);
}

static void interleave(History *history, const bool *taken) {
    const Reconstruction *all = history->reconstruction;
    __typeof__(history->entries) recorded = history->entries;
    size_t next = 0, count = reconstruction_count(all);
    uint32_t added = 0, last = 0;
    history->entries = (__typeof__(recorded)){0};
    for (size_t i = 0; i <= recorded.count; i++) {
        HistoryEntry *entry = i < recorded.count ? &recorded.items[i] : NULL;
        uint32_t before = entry ? entry->number - 1 : last;
        for (; next < count &&
               (!entry ||
                (entry->logged ? next + 1 < entry->logged
                               : reconstruction_command(all, next)->arrived < entry->finished));
             next++) {
            if (taken[next])
                continue;
            vec_push(&history->entries, entry_of(history, next, before + ++added));
            vec_push(&history->added_after, before);
        }
        if (!entry)
            break;
        last = entry->number;
        renumber_recorded(history, entry, added);
        vec_push(&history->entries, *entry);
    }
    vec_close(&recorded);
}

bool logged_add(History *history, const char *output_base, bool show_secrets) {
    history->reconstruction = reconstruction_open(output_base);
    if (!history->reconstruction)
        return false;
    if (!show_secrets || redact_read_key(history))
        seal_builds(history);
    find_refetches(history, output_base);
    bool *taken = memory_alloc(reconstruction_count(history->reconstruction), sizeof *taken);
    match_recorded(history, taken);
    interleave(history, taken);
    free(taken);
    if (!history->project)
        history->project = reconstruction_command(history->reconstruction, 0)->build.workspace;
    history_refresh_timeline(history);
    return true;
}

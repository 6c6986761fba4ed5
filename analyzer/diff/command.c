// Compares what a spawn brings itself: its command, environment, platform and settings.
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "tables.h"

typedef struct {
    Diff *diff;
    Arguments *arguments;
    Indexes found;
    Indexes value_by_name; // + 1; zero between uses
} Commands;

static void report(Commands *commands, DifferenceKind kind, Id name, Id before, Id after) {
    Difference difference = {kind, name, before, after, false, false};
    vec_push(&commands->found, diff_intern(commands->diff, difference));
}

static Id intern(Commands *commands, Str text) {
    return pool_intern(commands->diff->after->pool, text);
}

// A new value of a name in `echoes` only repeats what is reported elsewhere.
static void compare_pairs(Commands *commands, DifferenceKind kind, Pairs before, Pairs after,
                          const char *echoes) {
    Diff *diff = commands->diff;
    if (pairs_equal(before, after))
        return;
    vec_each (pair, &before)
        *indexes_at(&commands->value_by_name, pair->name) = pair->value + 1;
    vec_each (pair, &after) {
        uint32_t *slot = indexes_at(&commands->value_by_name, pair->name);
        Id old = *slot - 1;
        *slot = 0;
        if (old == ABSENT ||
            (old != pair->value && neutral_of(diff, old) != neutral_of(diff, pair->value) &&
             !str_is_one_of(run_str(diff->after, pair->name), echoes)))
            report(commands, kind, pair->name, old, pair->value);
    }
    vec_each (pair, &before) {
        uint32_t *slot = indexes_at(&commands->value_by_name, pair->name);
        if (*slot)
            report(commands, kind, pair->name, pair->value, ABSENT);
        *slot = 0;
    }
}

static void compare_setting(Commands *commands, const char *name, const char *before,
                            const char *after) {
    if (strcmp(before, after) == 0)
        return;
    Id old = intern(commands, str(before));
    Id new = intern(commands, str(after));
    report(commands, DIFFERENCE_SETTING, intern(commands, str(name)), old, new);
}

static const char *yes_or_no(bool value) {
    return value ? "yes" : "no";
}

// How many of `unit`, "shard" or "run", the test was split into.
static Id count_parts(Commands *commands, const Spawn *spawn, const char *unit) {
    const Run *run = commands->diff->after;
    Str part;
    path_test_directory(run_str(run, spawn_main_output(run, spawn)), &part);
    while (part.size) {
        bool wanted = str_is(str_cut(&part, '_'), unit);
        str_cut(&part, '_'); // its number
        str_cut(&part, '_'); // "of"
        Str count = str_cut(&part, '_');
        if (wanted)
            return intern(commands, count);
    }
    return intern(commands, str("1"));
}

static bool compare_parts(Commands *commands, const Spawn *before, const Spawn *after,
                          const char *unit, const char *name) {
    Id old = count_parts(commands, before, unit), new = count_parts(commands, after, unit);
    if (old != new)
        report(commands, DIFFERENCE_SETTING, intern(commands, str(name)), old, new);
    return old != new;
}

// Such a test differs in a dozen variables, none of which anybody set.
static bool compare_split(Commands *commands, const Spawn *before, const Spawn *after) {
    if (!spawn_is_test(commands->diff->after, after))
        return false;
    bool shards = compare_parts(commands, before, after, "shard", "shards");
    return compare_parts(commands, before, after, "run", "runs") || shards;
}

static void compare_details(Commands *commands, const Spawn *before, const Spawn *after,
                            bool moved) {
    arguments_compare(commands->arguments, before, after, &commands->found);
    bool timeout = before->timeout_millis != after->timeout_millis;
    // A test's temporary directory is named after a hash of its path.
    compare_pairs(commands, DIFFERENCE_ENV, before->env, after->env,
                  timeout && moved ? "TEST_SIZE TEST_TIMEOUT TEST_TMPDIR"
                  : timeout        ? "TEST_SIZE TEST_TIMEOUT"
                  : moved          ? "TEST_TMPDIR"
                                   : "");
    compare_pairs(commands, DIFFERENCE_PLATFORM, before->platform, after->platform, "");
    compare_setting(commands, "remotable", yes_or_no(before->remotable),
                    yes_or_no(after->remotable));
    compare_setting(commands, "cacheable", yes_or_no(before->remote_cacheable),
                    yes_or_no(after->remote_cacheable));
    // Last, since it is the least sure to have run anything.
    if (timeout)
        compare_setting(commands, "timeout", units_duration(before->timeout_millis).text,
                        units_duration(after->timeout_millis).text);
}

static void compare_stand_ins(Commands *commands, const Spawn *before, const Spawn *after) {
    // There it is no hash, and says which spawns changed alike.
    bool is_label = commands->diff->after->lacks & LACKS_DIGESTS;
    if (before->command_digest && after->command_digest &&
        before->command_digest != after->command_digest)
        report(commands, DIFFERENCE_COMMAND_DIGEST, is_label ? before->command_digest : 0, ABSENT,
               ABSENT);
    if (before->command_digest && after->command_digest && before->env_digest != after->env_digest)
        report(commands, DIFFERENCE_ENV_DIGEST, 0, ABSENT, ABSENT);
}

// Returns whether they differ.
static bool compare_configurations(Commands *commands, const Spawn *before, const Spawn *after) {
    if (!diff_has_moved(commands->diff, before, after))
        return false;
    const Run *run = commands->diff->after;
    Id old = intern(commands, spawn_configuration(run, before));
    report(commands, DIFFERENCE_CONFIGURATION, 0, old,
           intern(commands, spawn_configuration(run, after)));
    return true;
}

static void compare_spawn(Commands *commands, size_t index) {
    Diff *diff = commands->diff;
    const Spawn *after = &diff->after->spawns.items[index];
    const Spawn *before = diff->comparisons[index].baseline;
    const Run *before_run = diff->comparisons[index].baseline_run;
    bool moved = compare_configurations(commands, before, after);
    if (!diff_same_hash_function(before_run, diff->after))
        compare_setting(commands, "hash function", before_run->build.hash_function,
                        diff->after->build.hash_function);
    if (!diff_needs_detail(diff, index) || compare_split(commands, before, after))
        return;
    if (!((before_run->lacks | diff->after->lacks) & LACKS_COMMANDS))
        compare_details(commands, before, after, moved);
    else
        compare_stand_ins(commands, before, after);
}

void compare_commands(Diff *diff) {
    Commands commands = {.diff = diff, .arguments = arguments_new(diff)};
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        if (!diff->comparisons[i].baseline)
            continue;
        commands.found.count = 0;
        compare_spawn(&commands, i);
        indexes_sort_unique(&commands.found);
        diff->comparisons[i].differences =
            list_copy(&diff->arena, commands.found.items, commands.found.count);
    }
    arguments_free(commands.arguments);
    vec_close(&commands.found);
    vec_close(&commands.value_by_name);
}

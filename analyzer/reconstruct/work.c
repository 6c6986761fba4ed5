// What one build ran. The outputs that it was the last to write are sure. Its profile, or else its
// list of slowest actions, adds their times, and the actions whose outputs are gone.
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/rules/spawn.h"
#include "internal.h"

// The list of slowest actions includes those that were only checked, which takes less.
enum { LEAST_RUN_MILLIS = 30 };

typedef struct {
    Spawn spawn;
    Work work;
    uint32_t stage; // orders those whose time is unknown
    uint32_t place;
} Item;

typedef struct {
    Reconstruction *all;
    size_t build;
    const PastBuild *past;
    Run *run;
    VEC(Item) items;
    Map item_by_output; // index + 1
} Finder;

static Id carry(const Finder *finder, const Run *from, Id id) {
    return pool_intern(finder->run->pool, run_str(from, id));
}

// `from` has the spawn, whose main output becomes the only one.
static Item *add_item(Finder *finder, const Run *from, const Spawn *spawn, uint32_t output) {
    Id path = carry(finder, from, spawn_main_output(from, spawn));
    Item item = {{.label = carry(finder, from, spawn->label),
                  .mnemonic = carry(finder, from, spawn->mnemonic),
                  .outputs = run_list(finder->run, &path, 1),
                  SPAWN_UNRESTRICTED},
                 {.output = output},
                 0,
                 (uint32_t)finder->items.count};
    if (output != NONE) {
        const Output *state = &finder->all->outputs[output];
        item.work.ended = state->build == finder->build ? state->written : 0;
        *map_slot(&finder->item_by_output, output) = item.place + 1;
    }
    vec_push(&finder->items, item);
    return vec_last(&finder->items);
}

static Item *add_output(Finder *finder, uint32_t output) {
    const Run *cache = &finder->all->cache;
    return add_item(finder, cache, &cache->spawns.items[output], output);
}

static void take_times(Item *item, const Spawn *spawn) {
    item->spawn.start_millis = spawn->start_millis;
    item->spawn.millis = spawn->millis;
    item->spawn.cache_hit = spawn->cache_hit;
    if (spawn->start_millis)
        item->work.ended = spawn->start_millis + spawn->millis;
}

static void add_described(Finder *finder, const Run *described, const Spawn *spawn,
                          uint32_t output) {
    Item *item =
        output == NONE ? add_item(finder, described, spawn, NONE) : add_output(finder, output);
    Str message = run_str(described, spawn->outputs.items[0]), subject = message_subject(message);
    take_times(item, spawn);
    if (spawn->mnemonic)
        item->spawn.mnemonic = carry(finder, described, spawn->mnemonic);
    if (spawn->label || label_is_absolute(subject))
        item->spawn.label = spawn->label ? carry(finder, described, spawn->label)
                                         : pool_intern(finder->run->pool, subject);
    if (str_starts(message, "Compiling "))
        item->spawn.source = pool_intern(finder->run->pool, subject);
    item->work.message = message_key(message);
}

typedef struct {
    int64_t written;
    uint32_t output;
} Spare;

static int compare_spares(const void *a, const void *b) {
    return COMPARE(((const Spare *)a)->written, ((const Spare *)b)->written);
}

static int compare_starts(const void *a, const void *b) {
    return COMPARE((*(const Spawn *const *)a)->start_millis,
                   (*(const Spawn *const *)b)->start_millis);
}

typedef VEC(const Spawn *) Unmatched;

// An action whose message names no output gets one that was written while it ran.
static void add_unmatched(Finder *finder, const Run *described, Unmatched *unmatched) {
    VEC(Spare) spares = {0};
    vec_each (output, &finder->past->outputs)
        if (!map_get(&finder->item_by_output, *output))
            vec_push(&spares, (Spare){finder->all->outputs[*output].written, *output});
    vec_sort(&spares, compare_spares);
    vec_sort(unmatched, compare_starts);
    size_t next = 0;
    vec_each (each, unmatched) {
        const Spawn *spawn = *each;
        while (spawn->start_millis && next < spares.count &&
               spares.items[next].written < spawn->start_millis - TIME_SLACK)
            next++;
        bool fits = next < spares.count &&
                    (!spawn->start_millis || spares.items[next].written <=
                                                 spawn->start_millis + spawn->millis + TIME_SLACK);
        add_described(finder, described, spawn, fits ? spares.items[next++].output : NONE);
    }
    vec_close(&spares);
}

// Whether an action of this build can have left no output of that time.
static bool may_have_left_nothing(const Reconstruction *all, size_t build) {
    const Build *facts = past_build(&all->builds.items[build]);
    return all->last_writer == NONE || all->last_writer > build || facts->exit_code.value ||
           cache_options_in_use(&facts->options);
}

// On a busy machine checks are slow too, as those of actions that surely did not run show.
static int64_t least_run_millis(const Finder *finder, const Run *described) {
    int64_t least = LEAST_RUN_MILLIS;
    vec_each (spawn, &described->spawns)
        if (spawn->millis * 2 > least &&
            matching_find(finder->all, finder->build, described, spawn, &(Map){0}).is_older)
            least = spawn->millis * 2;
    return least;
}

static void add_all_described(Finder *finder, const Run *described, bool all_ran) {
    Unmatched unmatched = {0};
    int64_t least = all_ran ? 0 : least_run_millis(finder, described);
    bool traceless = may_have_left_nothing(finder->all, finder->build);
    // A message that names only a target gets what the others leave.
    for (size_t turn = 0; turn < 2 * described->spawns.count; turn++) {
        const Spawn *spawn = &described->spawns.items[turn % described->spawns.count];
        Str subject = message_subject(run_str(described, spawn->outputs.items[0]));
        if (label_is_absolute(subject) != (turn >= described->spawns.count))
            continue;
        Match match =
            matching_find(finder->all, finder->build, described, spawn, &finder->item_by_output);
        bool own =
            match.output != NONE && finder->all->outputs[match.output].build == finder->build;
        // A compile that fails loses its entry in the action cache.
        bool may_have_run =
            traceless || (match.output == NONE && spawn_compiles_c(described, spawn));
        if (!all_ran && !own && (match.is_older || !may_have_run || spawn->millis < least))
            continue;
        if (match.output == NONE)
            vec_push(&unmatched, spawn);
        else
            add_described(finder, described, spawn, match.output);
    }
    add_unmatched(finder, described, &unmatched);
    vec_close(&unmatched);
}

static void add_recorded(Finder *finder, const Run *recorded) {
    const Reconstruction *all = finder->all;
    vec_each (spawn, &recorded->spawns) {
        uint32_t output = 0;
        for (uint32_t i = 0; i < spawn->outputs.count && !output; i++)
            output = map_get(&all->output_by_path,
                             pool_find(&all->pool, run_str(recorded, spawn->outputs.items[i])));
        if (!spawn->outputs.count || spawn_is_test_report(recorded, spawn))
            continue;
        Item *item = add_item(finder, recorded, spawn, output - 1);
        take_times(item, spawn);
        item->spawn.exit_code = spawn->exit_code;
        item->spawn.source = carry(finder, recorded, spawn_main_source(recorded, spawn));
    }
}

// A recorded spawn has no message, by which to tell whether an earlier build ran it.
static void add_messages(Finder *finder, const Run *described) {
    Map none = {0};
    vec_each (spawn, &described->spawns) {
        Match match = matching_find(finder->all, finder->build, described, spawn, &none);
        uint32_t item = match.output == NONE ? 0 : map_get(&finder->item_by_output, match.output);
        if (item && finder->items.items)
            finder->items.items[item - 1].work.message =
                message_key(run_str(described, spawn->outputs.items[0]));
    }
}

// What an action can only follow comes earlier.
static uint32_t stage_of(const Run *run, const Spawn *spawn) {
    static const uint32_t stages[] = {
        [ROLE_COMPILE] = 0, [ROLE_ARCHIVE] = 1, [ROLE_LINK] = 2, [ROLE_OTHER] = 3, [ROLE_TEST] = 4};
    return stages[spawn_type(run, spawn)->role];
}

static int compare_items(const void *left, const void *right) {
    const Item *a = left, *b = right;
    int order = COMPARE(a->work.ended, b->work.ended);
    order = order ? order : COMPARE(a->stage, b->stage);
    return order ? order : COMPARE(a->place, b->place);
}

static void conclude(Finder *finder, bool exact, Works *works) {
    Run *run = finder->run;
    const LoggedCommand *command = finder->past->command;
    size_t timed = 0;
    int64_t first = 0;
    bool keeps_tests = option_is_on(options_find(&run->build.options, "cache_test_results"), true);
    vec_each (item, &finder->items) {
        item->stage = stage_of(run, &item->spawn);
        item->spawn.cacheable = keeps_tests || !spawn_is_test(run, &item->spawn);
    }
    vec_sort(&finder->items, compare_items);
    vec_each (item, &finder->items) {
        int64_t start =
            item->work.ended ? item->work.ended - item->spawn.millis : command->execution_began;
        first = !first || start < first ? start : first;
        timed += item->work.message != 0;
        vec_push(&run->spawns, item->spawn);
        vec_push(works, item->work);
    }
    // The time of a few would be taken for that of all.
    if (!exact && !run->format && timed * 2 < finder->items.count) {
        run->lacks |= LACKS_TIMES;
        vec_each (spawn, &run->spawns)
            spawn->millis = 0;
    }
    logged_command_time(command, first, &run->build);
    run->format = "output base";
    run->lacks |= LACKS_COMMANDS | LACKS_DIGESTS;
    run->running = reconstruction_is_running(finder->all, finder->build);
    // Of a build whose outputs were since replaced, only the slowest actions are left.
    if (exact || !may_have_left_nothing(finder->all, finder->build) ||
        command->slowest.count < SERVER_LOG_SLOWEST ||
        vec_last(&command->slowest)->millis < LEAST_RUN_MILLIS)
        run->build.spawns_run = number_of(0);
    vec_each (spawn, &run->spawns)
        run->build.spawns_run.value += !spawn->cache_hit;
}

void work_find(Reconstruction *all, size_t build, const Run *recorded, Run *run, Works *works) {
    Finder finder = {all, build, &all->builds.items[build], run, {0}, {0}};
    const LoggedCommand *command = finder.past->command;
    Run described;
    outputs_load(all);
    run_init(&described, run->pool, run->name);
    bool profiled = profiles_read(all, command, &described);
    bool exact = recorded || (profiled && !described.partial);
    build_merge(&run->build, &command->build);
    if (profiled)
        build_merge(&run->build, &described.build);
    else
        logged_command_actions(command, &described);
    run->format = profiled && command->ended ? described.format : NULL;

    if (recorded) {
        add_recorded(&finder, recorded);
        add_messages(&finder, &described);
    } else {
        add_all_described(&finder, &described, profiled);
    }
    // A whole profile leaves out only what Bazel wrote without a spawn.
    vec_each (output, &finder.past->outputs)
        if (!exact && !map_get(&finder.item_by_output, *output))
            add_output(&finder, *output);
    conclude(&finder, exact, works);
    run_close(&described);
    vec_close(&finder.items);
    map_close(&finder.item_by_output);
}

void reconstruction_load(Reconstruction *all, size_t index, const Run *recorded, Pool *pool,
                         Runs *runs) {
    Works works = {0};
    work_find(all, index, recorded, runs_add(runs, pool, all->path), &works);
    vec_close(&works);
}

Cost reconstruction_estimate(Reconstruction *all, size_t index) {
    const PastBuild *past = &all->builds.items[index];
    outputs_load(all);
    Cost listed = {0};
    vec_each (action, &past->command->slowest)
        if (action->millis >= LEAST_RUN_MILLIS && may_have_left_nothing(all, index) &&
            !action->internal)
            cost_include(&listed, (Cost){1, action->millis});
    return listed.spawns > past->outputs.count ? listed : (Cost){(uint32_t)past->outputs.count, 0};
}

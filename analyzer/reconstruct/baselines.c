// Nothing records which build last ran an action, or why it ran again. So each action gets the
// simplest account that fits: what is known to reach it comes before what only may, and a build
// that surely had it comes before one that only may have.
#include "baselines.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/rules/spawn.h"

enum { TIME_SLACK = 20 };

typedef struct {
    Comparing *comparing;
    // The spawns that ended last, by whether they build tools: compiles and archives, and the rest.
    uint32_t last_part[2], last_whole[2];
    bool restamped;
    Map suspects_by_key; // a Suspicion + 1
    uint32_t index;      // of the current spawn
    const Spawn *spawn;
    VEC(Earlier *) candidates; // the latest first; only the last can be sure
    Earlier *sure, *elsewhere;
} Chooser;

typedef enum { SUSPECT_NONE, SUSPECT_UNLISTED, SUSPECT_LISTED } Suspicion;

static void list_candidates(Chooser *chooser) {
    Comparing *comparing = chooser->comparing;
    const Work *work = &comparing->works.items[chooser->index];
    bool tool = work_builds_tool(comparing->run, chooser->spawn), surely_elsewhere = false;
    chooser->candidates.count = 0;
    chooser->sure = chooser->elsewhere = NULL;
    vec_each (earlier, &comparing->earliers) {
        Built built = earlier_built(earlier, comparing->run, chooser->spawn, work);
        // Once others have built since a clean, it explains only what surely was there before.
        if (built == BUILT_NOT ||
            (built == BUILT_MAYBE && earlier->lost && !comparing->earliers.items->lost))
            continue;
        if (earlier->elsewhere && !tool) {
            if (!chooser->elsewhere || (built == BUILT_SURELY && !surely_elsewhere))
                chooser->elsewhere = earlier;
            surely_elsewhere |= built == BUILT_SURELY;
            continue;
        }
        vec_push(&chooser->candidates, earlier);
        if (built == BUILT_SURELY) {
            chooser->sure = earlier;
            return;
        }
    }
}

static unsigned differences_from(const Chooser *chooser, Earlier *earlier) {
    return earlier_differences(earlier, chooser->comparing->run, chooser->spawn);
}

static bool surely_differs(const Chooser *chooser, Earlier *earlier) {
    return earlier->lost || (differences_from(chooser, earlier) & DIFFERS_SURELY);
}

static List edits_since(const Chooser *chooser, const Earlier *earlier, bool restored) {
    Comparing *comparing = chooser->comparing;
    List all = comparing->reads[chooser->index], since = {0};
    vec_each (index, &all) {
        const Edit *edit = &comparing->edits.items[*index];
        if (edit->build <= earlier->index || edit->restored != restored)
            continue;
        if (!since.items)
            since.items = arena_alloc(&comparing->arena, all.count * sizeof *all.items);
        since.items[since.count++] = *index;
    }
    return since;
}

// An action that is known to read the output of another, or by its kind and time probably does.
static uint32_t find_upstream(const Chooser *chooser, bool by_time_alone) {
    const Comparing *comparing = chooser->comparing;
    const Run *run = comparing->run;
    ActionRole role = spawn_type(run, chooser->spawn)->role;
    bool tool = work_builds_tool(run, chooser->spawn);
    if (comparing->producers[chooser->index] != NONE)
        return comparing->producers[chooser->index];
    if (role == ROLE_LINK || (role == ROLE_ARCHIVE && by_time_alone))
        return chooser->last_part[tool];
    if (role != ROLE_TEST && !by_time_alone)
        return NONE;
    int64_t ended = comparing->works.items[chooser->index].ended;
    uint32_t found = NONE;
    for (int of_tool = tool; of_tool < 2; of_tool++) {
        uint32_t last = chooser->last_whole[of_tool];
        if (last != NONE && (found == NONE || last > found) &&
            (!ended ||
             comparing->works.items[last].ended <= ended - chooser->spawn->millis + TIME_SLACK))
            found = last;
    }
    return found;
}

static Baseline compare_with(const Chooser *chooser, Earlier *earlier) {
    return (Baseline){.earlier = earlier,
                      .differences = differences_from(chooser, earlier) & DIFFERS_SURELY,
                      .edits = edits_since(chooser, earlier, false),
                      .upstream = NONE};
}

static bool by_inputs(const Chooser *chooser, Baseline *baseline) {
    uint32_t upstream = find_upstream(chooser, false);
    vec_each (earlier, &chooser->candidates) {
        if (surely_differs(chooser, *earlier))
            continue;
        *baseline = compare_with(chooser, *earlier);
        baseline->upstream = baseline->edits.count ? NONE : upstream;
        // A compile may have run for a header that nothing shows it to read.
        if (baseline->edits.count || upstream != NONE)
            return true;
    }
    return false;
}

static bool by_settings(const Chooser *chooser, FolderAge age, Baseline *baseline) {
    Earlier *found = chooser->sure && surely_differs(chooser, chooser->sure) ? chooser->sure : NULL;
    vec_each (earlier, &chooser->candidates)
        found = !found && surely_differs(chooser, *earlier) ? *earlier : found;
    if (!found)
        return false;
    *baseline = compare_with(chooser, found);
    baseline->guessed = !chooser->sure && age != FOLDER_OLD && !found->lost;
    return true;
}

static Suspicion suspect(Chooser *chooser, EditRange range, Baseline *baseline) {
    const Comparing *comparing = chooser->comparing;
    bool only_build_files = inputs_lists_headers(comparing, chooser->index);
    uint32_t *known = map_slot(&chooser->suspects_by_key,
                               hash_pair(map_pair(range.first, range.end),
                                         map_pair(baseline->earlier->index, only_build_files)));
    if (!*known) {
        Suspicion most = SUSPECT_NONE;
        for (uint32_t i = range.first; i < range.end && most < SUSPECT_LISTED; i++)
            if (inputs_is_suspect(comparing, i, baseline->earlier, only_build_files))
                most = comparing->edits.items[i].unlisted ? SUSPECT_UNLISTED : SUSPECT_LISTED;
        *known = most + 1;
    }
    if (*known - 1 != SUSPECT_NONE) {
        baseline->suspects = range;
        baseline->guessed = *known - 1 == SUSPECT_UNLISTED;
    }
    return *known - 1;
}

static Str package_of(const Run *run, const Spawn *spawn) {
    Str output = run_str(run, spawn->outputs.items[0]);
    if (spawn->label && !label_parse(run_str(run, spawn->label)).repository.size)
        return label_parse(run_str(run, spawn->label)).package;
    return output_package(path_is_output(output) ? output : message_subject(output));
}

// Nothing is known to reach it.
static bool by_circumstance(Chooser *chooser, Earlier *earlier, Baseline *baseline) {
    const Comparing *comparing = chooser->comparing;
    Str package = package_of(comparing->run, chooser->spawn);
    *baseline = compare_with(chooser, earlier);
    baseline->edits = edits_since(chooser, earlier, true);
    if (package.size && suspect(chooser, inputs_below(comparing, package), baseline))
        return true;
    if (differences_from(chooser, earlier) & DIFFERS_PERHAPS) {
        baseline->differences = DIFFERS_IN_COMMAND;
        return true;
    }
    bool compiles = spawn_compiles_c(comparing->run, chooser->spawn);
    if (baseline->edits.count ||
        (compiles && suspect(chooser, inputs_below(comparing, str("")), baseline)))
        return true;
    if (!inputs_lists_headers(comparing, chooser->index))
        baseline->upstream = find_upstream(chooser, true);
    if (baseline->upstream != NONE)
        return true;
    baseline->stamped = chooser->restamped && !compiles;
    return baseline->stamped || suspect(chooser, inputs_below(comparing, str("")), baseline);
}

// Its folder is new, so since any clean it has not run here. But another Bazel, or an option that a
// rule's transition sees, may have moved it.
static bool by_new_folder(const Chooser *chooser, Baseline *baseline) {
    Earlier *found = chooser->sure;
    vec_each (earlier, &chooser->candidates)
        found = !found && (*earlier)->lost ? *earlier : found;
    if (!found)
        return false;
    *baseline = compare_with(chooser, found);
    if (found->lost)
        return true;
    baseline->differences =
        differences_from(chooser, found) & ~DIFFERS_IN_VARIABLES ? DIFFERS_IN_COMMAND : 0;
    return baseline->differences || baseline->edits.count;
}

static Baseline choose(Chooser *chooser) {
    const Comparing *comparing = chooser->comparing;
    const LoggedCommand *command = comparing->all->builds.items[comparing->build].command;
    uint32_t output = comparing->works.items[chooser->index].output;
    FolderAge age = output == NONE || !comparing->earliers.count
                        ? FOLDER_UNKNOWN
                        : output_folder_age(comparing->all, output, comparing->build);
    Baseline baseline;
    list_candidates(chooser);
    if (age == FOLDER_NEW ? by_new_folder(chooser, &baseline)
                          : by_inputs(chooser, &baseline) || by_settings(chooser, age, &baseline))
        return baseline;
    if (chooser->elsewhere && (!chooser->sure || age == FOLDER_NEW)) {
        baseline = compare_with(chooser, chooser->elsewhere);
        baseline.edits = (List){0};
        return baseline;
    }
    if (age == FOLDER_NEW || !chooser->candidates.count)
        return (Baseline){.upstream = NONE};
    if (by_circumstance(chooser, chooser->candidates.items[0], &baseline) ||
        (chooser->sure && by_circumstance(chooser, chooser->sure, &baseline)))
        return baseline;
    if (!chooser->sure && age != FOLDER_OLD)
        return (Baseline){.upstream = NONE, .guessed = true};
    baseline.unexplained =
        !command->outputs_changed && !spawn_is_test(comparing->run, chooser->spawn);
    return baseline;
}

static bool was_restamped(Comparing *comparing) {
    const Reconstruction *all = comparing->all;
    const PastBuild *past = &all->builds.items[comparing->build];
    int64_t written =
        all->execroot
            ? files_modified(arena_printf(&comparing->arena, "%s/%s", all->execroot, STABLE_STATUS))
            : 0;
    return written >= past->command->began && written < past->end;
}

void baselines_choose(Comparing *comparing) {
    Chooser chooser = {.comparing = comparing,
                       .last_part = {NONE, NONE},
                       .last_whole = {NONE, NONE},
                       .restamped = was_restamped(comparing)};
    const Run *run = comparing->run;
    comparing->baselines = arena_alloc(&comparing->arena, run->spawns.count * sizeof(Baseline));
    for (; chooser.index < run->spawns.count; chooser.index++) {
        const Spawn *spawn = chooser.spawn = &run->spawns.items[chooser.index];
        comparing->baselines[chooser.index] = choose(&chooser);
        const ActionType *type = spawn_type(run, spawn);
        bool is_part = (type->traits & ACTION_C_FAMILY) &&
                       (type->role != ROLE_LINK ||
                        str_ends_one_of(run_str(run, spawn->outputs.items[0]), ".a .lo"));
        if (type->role != ROLE_TEST)
            (is_part ? chooser.last_part : chooser.last_whole)[work_builds_tool(run, spawn)] =
                chooser.index;
    }
    map_close(&chooser.suspects_by_key);
    vec_close(&chooser.candidates);
}

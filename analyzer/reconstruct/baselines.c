// Nothing records which build last ran an action, or why it ran again. So each action gets the
// simplest account that fits: what is known to reach it comes before what only may, and a build
// that surely had it comes before one that only may have.
#include "baselines.h"

#include "bzwhy/base/files.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"

typedef struct {
    Comparing *comparing;
    // The spawns that ended last, by whether they build tools: compiles and archives, and the rest.
    uint32_t last_part[2], last_whole[2];
    int64_t restamped; // when the stable status last changed; 0 if that was after this build
    uint32_t index;    // of the current spawn
    const Spawn *spawn;
    VEC(Earlier *) candidates; // the latest first; only the last can be sure
    Earlier *sure, *elsewhere;
    Indexes unaccounted; // spawns that nothing is known to reach
} Chooser;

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
    List all = comparing->reads[chooser->index].edits, since = {0};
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
    if (comparing->reads[chooser->index].producer != NONE)
        return comparing->reads[chooser->index].producer;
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

static bool is_restamped(const Chooser *chooser, const Earlier *earlier) {
    return !earlier->lost &&
           chooser->restamped >=
               chooser->comparing->all->builds.items[earlier->index + 1].command->began;
}

// A flag of the project's own is a label, which the rules that read it quote.
static bool quotes_changed_flag(const Reads *reads, const Earlier *earlier) {
    vec_each (change, &earlier->changes) {
        Label flag = label_parse(str(change->name));
        for (size_t i = 0; str_starts(str(change->name), "//") && i < reads->quoted.count; i++)
            if (str_equal(path_directory(str(reads->quoted.items[i])), flag.package) &&
                str_equal(path_base(str(reads->quoted.items[i])), flag.name))
                return true;
    }
    return false;
}

static Baseline compare_with(const Chooser *chooser, Earlier *earlier) {
    const Reads *reads = &chooser->comparing->reads[chooser->index];
    return (Baseline){.earlier = earlier,
                      .differences = (differences_from(chooser, earlier) & DIFFERS_SURELY) |
                                     (quotes_changed_flag(reads, earlier) ? DIFFERS_PERHAPS : 0),
                      .edits = edits_since(chooser, earlier, false),
                      .upstream = NONE,
                      .stamped = reads->is_stamped && is_restamped(chooser, earlier)};
}

static bool by_inputs(const Chooser *chooser, Baseline *baseline) {
    uint32_t upstream = find_upstream(chooser, false);
    vec_each (earlier, &chooser->candidates) {
        if (surely_differs(chooser, *earlier))
            continue;
        *baseline = compare_with(chooser, *earlier);
        baseline->upstream = baseline->edits.count ? NONE : upstream;
        // A compile may have run for a header that nothing shows it to read.
        if (baseline->edits.count || baseline->differences || baseline->stamped || upstream != NONE)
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

// A macro may add sources of the package to those that the call quotes.
static bool by_declaration(Chooser *chooser, Earlier *earlier, Baseline *baseline) {
    const Comparing *comparing = chooser->comparing;
    Str package = work_package(comparing->run, chooser->spawn);
    *baseline = compare_with(chooser, earlier);
    baseline->upstream = comparing->reads[chooser->index].quoted_producer;
    if (baseline->upstream != NONE && package.size)
        suspects_add(chooser->comparing, package, ONLY_SOURCES, baseline);
    return baseline->upstream != NONE;
}

// Nothing is known to reach it.
static bool by_circumstance(Chooser *chooser, Earlier *earlier, Baseline *baseline) {
    const Comparing *comparing = chooser->comparing;
    Str package = work_package(comparing->run, chooser->spawn), anywhere = str("");
    bool lists_headers = inputs_lists_headers(comparing, chooser->index);
    SuspectKinds kinds = lists_headers ? ONLY_BUILD_FILES : ANY_FILES;
    *baseline = compare_with(chooser, earlier);
    baseline->edits = edits_since(chooser, earlier, true);
    if (package.size && suspects_add(chooser->comparing, package, kinds, baseline))
        return true;
    const uint32_t *extension = &comparing->reads[chooser->index].extension;
    if (!lists_headers && *extension != NONE &&
        comparing->edits.items[*extension].build > earlier->index) {
        baseline->edits = list_copy(&chooser->comparing->arena, extension, 1);
        return true;
    }
    if (differences_from(chooser, earlier) & DIFFERS_PERHAPS) {
        baseline->differences = DIFFERS_PERHAPS;
        baseline->guessed = baseline->edits.count > 0; // either may be all that reached it
        return true;
    }
    bool compiles = spawn_compiles_c(comparing->run, chooser->spawn);
    if (baseline->edits.count ||
        (compiles && suspects_add(chooser->comparing, anywhere, kinds, baseline)))
        return true;
    if (!lists_headers)
        baseline->upstream = find_upstream(chooser, true);
    if (baseline->upstream != NONE)
        return true;
    baseline->stamped = is_restamped(chooser, earlier) && !compiles;
    return baseline->stamped || suspects_add(chooser->comparing, anywhere, kinds, baseline);
}

static bool by_move(const Chooser *chooser, Earlier *earlier, Baseline *baseline) {
    *baseline =
        (Baseline){.earlier = earlier,
                   .upstream = NONE,
                   .moved_from = moves_find_old_place(chooser->comparing, chooser->index, earlier)};
    // Of an action that is known only by its message, the engine then infers the move.
    baseline->differences = baseline->moved_from ? 0 : DIFFERS_IN_COMMAND;
    return baseline->moved_from;
}

// It is new to a folder that a rule's transition named, and is old in another: in such a folder of
// another mode, or else in its own mode.
static bool by_transition(const Chooser *chooser, Baseline *baseline) {
    const Run *run = chooser->comparing->run;
    if (!configuration_has_transition(spawn_configuration(run, chooser->spawn)) ||
        work_builds_tool(run, chooser->spawn) || !chooser->candidates.count)
        return false;
    return (chooser->elsewhere && !chooser->elsewhere->lost &&
            by_move(chooser, chooser->elsewhere, baseline) &&
            configuration_has_transition(path_configuration(run_str(run, baseline->moved_from)))) ||
           by_move(chooser, chooser->candidates.items[0], baseline);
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
    bool has_hash =
        configuration_has_transition(spawn_configuration(chooser->comparing->run, chooser->spawn));
    unsigned moving = DIFFERS_IN_COMMAND | DIFFERS_IN_KEY | (has_hash ? DIFFERS_PERHAPS : 0);
    baseline->differences = differences_from(chooser, found) & moving ? DIFFERS_IN_COMMAND : 0;
    return baseline->differences || baseline->edits.count;
}

// A test runs again for a program that `bazel run` or `bazel build` rebuilt in between.
static bool anything_was_written_since(const Comparing *comparing, const Earlier *earlier) {
    for (size_t i = earlier->index + 1; i < comparing->build; i++)
        if (comparing->all->builds.items[i].outputs.count)
            return true;
    return false;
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
    if (!chooser->spawn->cacheable && chooser->sure && !chooser->sure->lost)
        return (Baseline){.earlier = chooser->sure, .upstream = NONE};
    if (age == FOLDER_NEW && by_transition(chooser, &baseline))
        return baseline;
    if (age == FOLDER_NEW && chooser->elsewhere && !chooser->elsewhere->lost &&
        (!chooser->sure ||
         (!chooser->sure->lost && chooser->sure->index < chooser->elsewhere->index)) &&
        by_move(chooser, chooser->elsewhere, &baseline))
        return baseline;
    if (age == FOLDER_NEW ? by_new_folder(chooser, &baseline)
                          : by_inputs(chooser, &baseline) || by_settings(chooser, age, &baseline))
        return baseline;
    if (chooser->elsewhere && (!chooser->sure || age == FOLDER_NEW)) {
        by_move(chooser, chooser->elsewhere, &baseline);
        return baseline;
    }
    if (age == FOLDER_NEW || !chooser->candidates.count)
        return (Baseline){.upstream = NONE};
    if (by_declaration(chooser, chooser->candidates.items[0], &baseline))
        return baseline;
    vec_push(&chooser->unaccounted, chooser->index);
    if (by_circumstance(chooser, chooser->candidates.items[0], &baseline) ||
        (chooser->sure && by_circumstance(chooser, chooser->sure, &baseline)))
        return baseline;
    if (!chooser->sure && age != FOLDER_OLD)
        return (Baseline){.upstream = NONE, .guessed = true};
    baseline.unexplained =
        !command->changed_outputs && (!spawn_is_test(comparing->run, chooser->spawn) ||
                                      anything_was_written_since(comparing, baseline.earlier));
    return baseline;
}

static bool lost_output(const LoggedCommand *command, const Run *run, const Spawn *spawn) {
    vec_each (target, &command->changed_targets)
        if (str_equal(label_plain(str(*target)), label_plain(run_str(run, spawn->label))))
            return true;
    return false;
}

// No guess is needed where Bazel's log names or counts outputs that changed behind its back.
static void blame_changed_outputs(const Chooser *chooser) {
    Comparing *comparing = chooser->comparing;
    const LoggedCommand *command = comparing->all->builds.items[comparing->build].command;
    bool are_enough = (int64_t)chooser->unaccounted.count <= command->changed_outputs;
    vec_each (index, &chooser->unaccounted) {
        Baseline *baseline = &comparing->baselines[*index];
        const Spawn *spawn = &comparing->run->spawns.items[*index];
        if (are_enough || (!baseline->differences && lost_output(command, comparing->run, spawn)))
            *baseline = (Baseline){.earlier = baseline->earlier, .upstream = NONE};
    }
}

static int64_t find_restamping(Comparing *comparing) {
    const Reconstruction *all = comparing->all;
    const PastBuild *past = &all->builds.items[comparing->build];
    int64_t written =
        all->execroot
            ? files_modified(arena_printf(&comparing->arena, "%s/%s", all->execroot, STABLE_STATUS))
            : 0;
    return written < past->end ? written : 0;
}

void baselines_choose(Comparing *comparing) {
    Chooser chooser = {.comparing = comparing,
                       .last_part = {NONE, NONE},
                       .last_whole = {NONE, NONE},
                       .restamped = find_restamping(comparing)};
    const Run *run = comparing->run;
    comparing->baselines = arena_alloc(&comparing->arena, run->spawns.count * sizeof(Baseline));
    for (; chooser.index < run->spawns.count; chooser.index++) {
        const Spawn *spawn = chooser.spawn = &run->spawns.items[chooser.index];
        comparing->baselines[chooser.index] = choose(&chooser);
        const ActionType *type = spawn_type(run, spawn);
        bool is_part =
            (type->traits & ACTION_C_FAMILY) &&
            (type->role != ROLE_LINK || file_is_archive(run_str(run, spawn->outputs.items[0])));
        if (type->role != ROLE_TEST)
            (is_part ? chooser.last_part : chooser.last_whole)[work_builds_tool(run, spawn)] =
                chooser.index;
    }
    blame_changed_outputs(&chooser);
    vec_close(&chooser.unaccounted);
    vec_close(&chooser.candidates);
}

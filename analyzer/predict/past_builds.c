// What the recorded commands say of this one's targets.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"
#include "workspace_files.h"

// They choose among the targets of a pattern, or among a target's actions.
static const char SELECTORS[] =
    "build analyze build_tag_filters test_tag_filters test_size_filters test_timeout_filters "
    "test_lang_filters build_tests_only build_manual_tests output_groups aspects "
    "check_up_to_date compile_one_dependency";

bool moves_outputs(const Build *then, const Build *now) {
    Arena scratch = {0};
    BuildChanges changes = changes_of_options(then, now, &scratch);
    bool moves = false;
    vec_each (change, &changes)
        moves |= flag_moves_targets(option_flag(change_option(change)));
    arena_close(&scratch);
    return moves;
}

Distance distance_of(const Build *then, const Build *now) {
    if (!build_same_place(then, now))
        return OTHER_BASE;
    return moves_outputs(then, now) ? OTHER_DIRECTORY : OWN_DIRECTORY;
}

const Build *past_largest(Timeline timeline) {
    const Build *largest = NULL;
    vec_each (build, &timeline)
        if (build->summary.ran.spawns &&
            (!largest || build->summary.ran.millis > largest->summary.ran.millis))
            largest = build;
    return largest;
}

static const PastCommand *command_of(const Record *record, const Build *build) {
    return &record->request->commands[build - record->request->timeline.items];
}

static int compare_numbers(const void *number, const void *build) {
    return COMPARE(*(const uint32_t *)number, ((const Build *)build)->number);
}

const PastCommand *past_command(const Record *record, uint32_t number) {
    Timeline timeline = record->request->timeline;
    const Build *build = timeline.count ? bsearch(&number, timeline.items, timeline.count,
                                                  sizeof *timeline.items, compare_numbers)
                                        : NULL;
    return build ? command_of(record, build) : NULL;
}

TargetPattern past_pattern(const PredictRequest *request, const char *target, Arena *arena) {
    const Surroundings *around = request->surroundings;
    return target_pattern_parse(target, target_pattern_here(around->directory, around->workspace),
                                arena);
}

static uint64_t hash_selectors(const Build *build) {
    uint64_t hash = 0;
    vec_each (option, &build->options)
        if (str_is_one_of(str(option->name), SELECTORS))
            hash = hash_pair(hash, hash_str(str(option->text)));
    return hash;
}

// A wildcard leaves out targets that are tagged manual, so `exactly` it is not known to have built
// one that is named. The directory of an earlier relative pattern is not on record.
static bool asked_for(const Record *record, const Build *build, const char *target, bool exactly) {
    const PredictRequest *request = record->request;
    Arena scratch = {0};
    TargetPattern wanted = past_pattern(request, target, &scratch);
    bool asked = false, excluded = false;
    vec_each (each, &build->targets) {
        TargetPattern pattern = past_pattern(request, *each, &scratch);
        bool is_placed = label_is_absolute(str(*each)) || command_of(record, build)->is_same;
        if (pattern.negative)
            excluded |= !strings_have(&request->build->targets, str(*each));
        else
            asked |= target_pattern_covers(&pattern, &wanted) &&
                     (!exactly || (is_placed && !pattern.name == !wanted.name));
    }
    arena_close(&scratch);
    return wanted.negative || (asked && !excluded);
}

// `bazel run` has the exit status of its program, if that is known at all. The server's log has
// none.
static bool finished(const Record *record, const Build *build, bool surely) {
    const Build *now = record->request->build;
    bool succeeded =
        number_is(build->exit_code, 0) ||
        (command_runs_tests(build->command) && number_is(build->exit_code, BAZEL_TESTS_FAILED));
    if (!surely && (build_is_command(build, "run") || record_is_partial(record)))
        succeeded |= !build->exit_code.known;
    return succeeded && command_builds(build->command) && build->spawns_run.known &&
           (command_runs_tests(build->command) || !command_runs_tests(now->command)) &&
           (!hash_selectors(build) || hash_selectors(build) == hash_selectors(now));
}

static bool settles(const Record *record, const Build *build) {
    const Build *now = record->request->build;
    if (!build_same_place(build, now) || !finished(record, build, true))
        return false;
    vec_each (target, &now->targets)
        if (!asked_for(record, build, *target, true))
            return false;
    return !moves_outputs(build, now);
}

static const Build *find_last_finished(const Record *record, const char *target, bool in_mode) {
    const Build *now = record->request->build;
    for (Timeline past = record->request->timeline; past.count;) {
        const Build *build = &past.items[--past.count];
        if (finished(record, build, false) && asked_for(record, build, target, false) &&
            !(in_mode && moves_outputs(build, now)))
            return build;
    }
    return NULL;
}

bool past_has_finished(const Record *record, const char *target) {
    return find_last_finished(record, target, true);
}

void past_find_settled(Record *record) {
    Timeline timeline = record->request->timeline;
    const Build *last_to_run = NULL;
    for (size_t i = timeline.count; i-- && !record->settled;)
        record->settled = settles(record, &timeline.items[i]) ? &timeline.items[i] : NULL;
    vec_each (build, &timeline)
        last_to_run = build->summary.ran.spawns ? build : last_to_run;
    vec_each (target, &record->request->build->targets) {
        const Build *last = find_last_finished(record, *target, true);
        last = last ? last : last_to_run;
        if (last && **target != '-' && (!record->checker || last < record->checker))
            record->checker = last;
    }
    record->checked = record->checker ? command_of(record, record->checker)->started : INT64_MAX;
}

int64_t past_unrecorded_run(const Record *record, const Node *node, const char *execroot) {
    const PastCommand *command = past_command(record, node->spawn->run_number);
    if (!command || !execroot)
        return 0;
    FileState output = workspace_file_state(
        execroot, run_text(node->run, spawn_main_output(node->run, node->spawn)));
    return output.exists && output.written > command->finished ? output.written : 0;
}

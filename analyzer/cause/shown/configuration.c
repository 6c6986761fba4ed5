// The outputs moved to another directory under bazel-out, so nothing built before could be used.
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/c_flags.h"
#include "shown.h"

enum { MOST_LINES = 6 };

// The flags that people chose and that changed along with the directory, on one side.
static void note_choices(const Group *group, Diagnosis *diagnosis, bool added) {
    Note note = {.kind = added ? NOTE_FLAGS_GAINED : NOTE_FLAGS_LOST};
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(group->inquiry, *finding);
        if (c_flag_is_choice(flag) && ((*finding)->what.before == ABSENT) == added)
            arena_push(group->inquiry->arena, &note.names, flag.data);
    }
    if (note.names.count)
        note_add(group, diagnosis, note);
}

static void pin_mode(const Group *group, Diagnosis *diagnosis, Str before, Str after) {
    // Nobody asks for the default, so the other mode is the one that was meant.
    bool forgotten = str_is(after, "fastbuild");
    Str mode = forgotten ? before : after;
    if (forgotten)
        note_add(group, diagnosis, (Note){.kind = NOTE_MODE_FORGOTTEN});
    remedy_add_line(group, diagnosis, "build",
                    "--compilation_mode=", arena_copy(group->inquiry->arena, mode.data, mode.size));
    // The most widespread flag is in every compile. One in far fewer is a target's own.
    uint32_t compiles = 0;
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(group->inquiry, *finding);
        if (flag.size && !compiles)
            compiles = (*finding)->spawns;
        if (c_flag_is_choice(flag) && ((*finding)->what.before == ABSENT) != forgotten &&
            (*finding)->spawns * 10 >= compiles * 9 && diagnosis->remedy.bazelrc.count < MOST_LINES)
            remedy_add_line(group, diagnosis, "build", "--copt=", flag.data);
    }
}

Diagnosis configuration_diagnose(const Group *group) {
    BuildChanges moves = {0};
    BuildChange move = {.kind = CHANGE_DIRECTORY, .name = "", .before = "", .after = ""};
    vec_each (finding, &group->findings) {
        if ((*finding)->what.kind != DIFFERENCE_CONFIGURATION)
            continue;
        arena_push(group->inquiry->arena, &moves, finding_change(group, *finding));
        if (moves.count == 1 || configuration_is_tool(str(move.after)))
            move = *vec_last(&moves);
    }
    Str before = configuration_mode(str(move.before)), after = configuration_mode(str(move.after));
    bool switched = before.size && after.size && !str_equal(before, after);
    Diagnosis diagnosis =
        proposal_start(group, switched ? REASON_BUILD_MODE : REASON_OUTPUT_DIRECTORY);
    diagnosis.changes = moves;
    arguments_add(group, &diagnosis);
    note_add(group, &diagnosis, (Note){.kind = NOTE_MOVE, .changes = changes_of(group, move)});
    if (switched)
        pin_mode(group, &diagnosis, before, after);
    note_choices(group, &diagnosis, false);
    note_choices(group, &diagnosis, true);
    return diagnosis;
}

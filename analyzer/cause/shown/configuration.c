// The outputs moved to another directory under bazel-out, so nothing built before could be used.
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/c_flags.h"
#include "shown.h"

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
    if (switched && str_is(after, "fastbuild"))
        note_add(group, &diagnosis, (Note){.kind = NOTE_MODE_FORGOTTEN});
    note_choices(group, &diagnosis, false);
    note_choices(group, &diagnosis, true);
    return diagnosis;
}

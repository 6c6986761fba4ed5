// Another compiler, or other files of the toolchain, with the flags that came with them.
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

static const Finding *find(const Group *group, DifferenceKind kind) {
    vec_each (finding, &group->findings)
        if ((*finding)->what.kind == kind)
            return *finding;
    return NULL;
}

static void judge_program(const Group *group, const Finding *program, Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    const Finding *move = find(group, DIFFERENCE_CONFIGURATION);
    BuildChange change = finding_change(group, program);
    if (move)
        note_add(
            group, diagnosis,
            (Note){.kind = NOTE_MOVE, .changes = changes_of(group, finding_change(group, move))});
    // Only the C++ toolchain that Bazel finds by itself follows CC.
    if (!move && change.before[0] == '/' && change.after[0] == '/' &&
        (spawn_type(run, &run->spawns.items[program->spawn])->traits & ACTION_C_FAMILY)) {
        note_add(group, diagnosis, (Note){.kind = NOTE_DETECTED_COMPILER});
        diagnosis->remedy.kind = REMEDY_PIN_COMPILER;
    } else if (!group->inquiry->explanation->uses_cache) {
        diagnosis->remedy.kind = REMEDY_CACHE_BOTH_TOOLCHAINS;
        remedy_add_disk_cache(group, diagnosis);
    }
}

static void judge_files(const Group *group, Diagnosis *diagnosis) {
    Str repository = str(""), old = str("");
    bool from_bazel = false;
    vec_each (change, &diagnosis->changes) {
        Str each = path_repository(str(change->kind == CHANGE_FILE ? change->name : ""));
        from_bazel |= repository_is_bazels_own(each);
        repository = repository.size || !change->after ? repository : each;
        old = old.size || !change->before ? old : each;
    }
    repository = repository.size ? repository : old;
    // Some have their version in their name.
    if (old.size && !str_equal(old, repository))
        note_add(
            group, diagnosis,
            (Note){.kind = NOTE_OLD_REPOSITORY, .text = arena_str(group->inquiry->arena, old)});
    note_add(group, diagnosis,
             (Note){.kind = NOTE_REPOSITORY, .text = arena_str(group->inquiry->arena, repository)});
    if (from_bazel)
        note_add(group, diagnosis, (Note){.kind = NOTE_SHIPS_WITH_BAZEL});
    else if (repository_is_probed(repository))
        note_add(
            group, diagnosis,
            (Note){.kind = NOTE_PROBED_FROM_MACHINE, .text = repository_home_variable(repository)});
}

Diagnosis toolchain_diagnose(const Group *group) {
    const Finding *program = find(group, DIFFERENCE_PROGRAM);
    Diagnosis diagnosis = proposal_start(group, program ? REASON_COMPILER : REASON_TOOLCHAIN_FILES);
    vec_each (each, &group->findings) {
        const Finding *finding = *each;
        if ((finding->kind == CAUSE_TOOLCHAIN && finding->what.kind == DIFFERENCE_INPUT) ||
            finding->what.kind == DIFFERENCE_PROGRAM || finding->kind == CAUSE_ENV)
            change_add(group, &diagnosis, finding_change(group, finding));
    }
    arguments_add(group, &diagnosis);
    if (program)
        judge_program(group, program, &diagnosis);
    else
        judge_files(group, &diagnosis);
    return diagnosis;
}

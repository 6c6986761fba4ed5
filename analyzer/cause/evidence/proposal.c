// What every source of evidence builds its proposal with.
#include "../past.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/version.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

static const Run *find_earlier_run(const Group *group) {
    const Run *latest = NULL;
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Run *run = group_action(group, i)->baseline_run;
        if (run && (!latest || run > latest) &&
            (run->build.options.known || run->build.bazel_version))
            latest = run;
    }
    return latest ? latest : group->inquiry->before;
}

Diagnosis proposal_start(const Group *group, Reason reason) {
    Diagnosis proposal = diagnosis_of(reason);
    proposal.extent = group->extent;
    proposal.before = find_earlier_run(group);
    return proposal;
}

Diagnosis proposal_copy(const Diagnosis *shown) {
    Diagnosis copy = *shown;
    copy.changes.capacity = copy.notes.capacity = copy.remedy.bazelrc.capacity = 0;
    return copy;
}

Diagnosis proposal_without_guesses(const Group *group, const Diagnosis *shown, bool *guessed) {
    Diagnosis copy = proposal_copy(shown);
    copy.notes.count = 0;
    vec_each (note, &shown->notes)
        if (note->kind != NOTE_INFERRED_OPTION && note->kind != NOTE_INFERRED_BUILD_EDIT &&
            note->kind != NOTE_INFERRED_SWITCH && note->kind != NOTE_GIVEN_TWICE)
            note_add(group, &copy, *note);
    *guessed = copy.notes.count < shown->notes.count;
    return copy;
}

Diagnosis proposal_recast(const Group *group, const Diagnosis *shown, Reason reason) {
    Diagnosis proposal = proposal_start(group, reason);
    proposal.changes = proposal_copy(shown).changes;
    proposal.file_costs = shown->file_costs;
    proposal.packages = shown->packages;
    return proposal;
}

void note_add(const Group *group, Diagnosis *diagnosis, Note note) {
    arena_push(group->inquiry->arena, &diagnosis->notes, note);
}

void change_add(const Group *group, Diagnosis *diagnosis, BuildChange change) {
    arena_push(group->inquiry->arena, &diagnosis->changes, change);
}

BuildChanges changes_of(const Group *group, BuildChange change) {
    return (BuildChanges){arena_copy(group->inquiry->arena, &change, sizeof change), 1, 0};
}

bool remedy_add_line(const Group *group, Diagnosis *diagnosis, const char *command,
                     const char *option, const char *value) {
    // A longer line would be cut on the screen, and then be pasted so.
    enum { LONGEST_VALUE = 110 };
    Arena *arena = group->inquiry->arena;
    Text line = {0};
    utf8_add_printable(&line, str(value));
    bool usable = str_is(text_str(&line), value) && line.size <= LONGEST_VALUE &&
                  !secrets_is_masked(str(value));
    text_truncate(&line, 0);
    text_printf(&line, "%s %s", command, option);
    bazelrc_quote(&line, value);
    if (usable && !strings_have(&diagnosis->remedy.bazelrc, text_str(&line)))
        arena_push(arena, &diagnosis->remedy.bazelrc, text_finish(&line, arena));
    text_close(&line);
    return usable;
}

void remedy_add_disk_cache(const Group *group, Diagnosis *diagnosis) {
    const Run *after = group->inquiry->after;
    Remedy *remedy = &diagnosis->remedy;
    if (cache_options_in_use(&after->build.options)) {
        remedy->kind = REMEDY_CACHED_NOW;
    } else if (options_find(&after->build.options, "disk_cache")) {
        remedy->kind = REMEDY_CACHE_TURNED_OFF;
    } else {
        remedy_add_line(group, diagnosis, "build", "--disk_cache=", "~/.cache/bazel-disk");
        if (evidence_bazel_at_least(group, VERSION_WITH_CACHE_SALT))
            remedy->price = PRICE_FULL_BUILD;
        else if (!after->build.bazel_version && !after->newest_bazel)
            remedy->price = PRICE_FULL_BUILD_FROM_9;
    }
}

BuildChanges evidence_changes_of(const Group *group, const Run *before, ChangeKind kind) {
    const BuildChanges *all = past_changes(group->inquiry, before);
    BuildChanges found = {0};
    vec_each (change, all)
        if (change->kind == kind)
            arena_push(group->inquiry->arena, &found, *change);
    return found;
}

bool evidence_bazel_at_least(const Group *group, int version) {
    return inquiry_bazel(group->inquiry) >= version;
}

bool evidence_is_hashed(const Group *group) {
    DifferenceKind what = group_difference(group)->kind;
    return what == DIFFERENCE_COMMAND_DIGEST || what == DIFFERENCE_ENV_DIGEST ||
           what == DIFFERENCE_INPUTS_DIGEST || what == DIFFERENCE_KEY;
}

bool evidence_is_unchanged(const Group *group) {
    return group->kind == CAUSE_SAME_KEY && group_difference(group)->kind == DIFFERENCE_NONE;
}

// A Run for one key is named after it.
bool evidence_is_one_key(const Inquiry *inquiry) {
    const Run *after = inquiry->after;
    return inquiry->before && run_is_of_entries(after) && after->spawns.count == 1 &&
           str_starts(str(after->name), run_text(after, after->spawns.items->key));
}

// The notes that any reason may have.
#include "wording.h"

static void say_container_change(Wording *w, const BuildChange *change) {
    if (change->kind == CHANGE_VARIABLE)
        say_detail(w, "The container was started differently: -e %s was %s.",
                   say_brief(w, str(change->name), 60),
                   change->after ? say_verb(change) : "dropped");
    else
        say_detail(w, "%s: %s.",
                   change->kind == CHANGE_WORKSPACE ? "The workspace has another mount path"
                   : change->kind == CHANGE_USER    ? "The container has another user"
                                                    : "This probably came with another image",
                   say_arrow(w, change, 44));
}

// These say more than the reason's own sentences do. The latest found is the most particular.
void say_leading_notes(Wording *w) {
    for (size_t i = w->diagnosis->notes.count; i-- > 0;) {
        const Note *note = &w->diagnosis->notes.items[i];
        if (note->kind == NOTE_CONTAINER_CHANGE)
            say_container_change(w, note->changes.items);
        else if (note->kind == NOTE_RESUMED)
            say_detail(w, "This is finishing an interrupted build: %s did not get to them.",
                       say_build(w, note->build));
        else if (note->kind == NOTE_TAKING_TURNS)
            say_detail(w, "%s and %s keep overwriting each other's outputs: %u switches so far.",
                       say_build(w, note->build), say_build(w, &w->run->build), note->count);
    }
}

static void say_param_arguments(Wording *w, const BuildChanges *changes) {
    Strings words = {0};
    vec_each (change, changes)
        arena_push(w->arena, &words,
                   say(w, "%s %s", change->after ? "gained" : "lost", change->name));
    say_detail(w, "The param file %s.", say_list(w, words, 3));
}

static void say_option_note(Wording *w, const Note *note) {
    switch (note->kind) {
    case NOTE_HIDDEN_BY_EVIDENCE:
        say_detail(w, "The evidence hides the change itself, but this is the option that reaches "
                      "such actions.");
        break;
    case NOTE_NOT_REACHED:
        say_detail(w,
                   "It does not itself reach %u of these actions: they followed, or something else "
                   "changed too.",
                   note->count);
        break;
    case NOTE_PARAM_ARGUMENTS:
        say_param_arguments(w, &note->changes);
        break;
    case NOTE_NO_OPTION:
        say_detail(w, "No option explains it, so probably a BUILD or .bzl file was edited%s.",
                   note->text ? say(w, ", or the shell's %s changed", note->text) : "");
        break;
    case NOTE_CONFIG_ALSO_SETS:
        say_detail(w, "That --config also sets %s.", say_options(w, &note->changes));
        break;
    case NOTE_STANDING_OPTION:
        say_standing_option(w, note->option);
        break;
    case NOTE_FIX_REBUILDS:
        say_detail(w,
                   "What is built now lacks it, so the fix costs one more rebuild. If you can do "
                   "without it, just drop it from %s, and nothing runs again.",
                   say_build(w, note->build));
        break;
    default:
        break;
    }
}

static void say_evidence_note(Wording *w, const Note *note) {
    switch (note->kind) {
    case NOTE_INPUTS_TOO:
        say_detail(w, "The input files of %s differ too; a cache does not say which.",
                   w->diagnosis->extent.count == 1 ? "this action"
                                                   : units_of(note->count, "action").text);
        break;
    case NOTE_IMAGE_TOO:
        say_detail(w, "The image changed too: %s.", say_arrow(w, note->changes.items, 44));
        break;
    case NOTE_OTHER_HOST_NAME:
        say_detail(w, "This is another container, and so another BUILD_HOST, unless both were "
                      "given the same --hostname.");
        break;
    case NOTE_CONTAINER_UNCACHED:
        say_detail(w, "The earlier build used no cache, so it stored nothing for this one.");
        break;
    case NOTE_COMPARED_WITH:
        say_detail(w, "They were last built by %s.", say_build(w, note->build));
        break;
    case NOTE_DEFINITIONS_EDITED:
        say_detail(w, "%s %s edited too, which may be a reason for some of these.",
                   say_list(w, note->names, 3), note->names.count == 1 ? "was" : "were");
        break;
    case NOTE_CONTAINER_MISSED:
        say_detail(w, "The cache did not have them: the earlier build used another cache or "
                      "prefix, or they were evicted.");
        break;
    default:
        break;
    }
}

void say_trailing_notes(Wording *w) {
    vec_each (note, &w->diagnosis->notes) {
        say_option_note(w, note);
        say_evidence_note(w, note);
    }
}

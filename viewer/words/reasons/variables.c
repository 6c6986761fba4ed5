// An environment variable of the actions changed.
#include "../wording.h"

enum { TITLE_ROOM = 64 };

static void say_one(Wording *w, const BuildChange *change, const char *place) {
    const char *what = is_search_path(change) ? say_path_entries(w, change)
                       : change->before && change->after
                           ? say(w, "%s=%s → %s", change->name, change->before, change->after)
                           : say(w, "%s=%s", change->name, change_value(change));
    bool fits = strlen(what) <= TITLE_ROOM;
    w->cause->changes_told = fits || is_search_path(change);
    if (!fits && is_search_path(change))
        say_detail(w, "%s.", what);
    w->cause->title = say(w, "Environment variable %s%s: %s", say_verb(change), place,
                          fits ? what : change->name);
}

static void say_several(Wording *w, const BuildChanges *changes, const char *place) {
    w->cause->title = say(w, "Environment variables changed%s: %s", place, w->cause->subject);
    size_t told = 0;
    vec_each (change, changes)
        if (is_search_path(change) && told < 2) {
            say_detail(w, "%s.", say_path_entries(w, change));
            told++;
        }
    w->cause->changes_told = told == changes->count;
}

static void say_need(Wording *w, const Note *need) {
    const char *risk = "--incompatible_strict_action_env could break the build";
    if (need->text)
        say_detail(w, "An action runs `%s` from the PATH, so %s.",
                   say_brief(w, str(need->text), 40), risk);
    else if (need->count)
        say_detail(w, "It changed the result of %s, so %s.", units_of(need->count, "action").text,
                   risk);
    else
        say_detail(w, "If actions use anything from %s, %s.", say_list(w, need->names, 2), risk);
}

static void say_shell(Wording *w) {
    const Note *option = has_note(w, NOTE_PASSED_BY_OPTION), *need = has_note(w, NOTE_NEEDS_SHELL);
    say_detail(w,
               "Actions inherit it from the shell that starts Bazel%s, so an IDE, SSH, sudo or a "
               "virtualenv each rebuild everything.",
               option ? say(w, ", through %s", option->option->text) : "");
    if (need)
        say_need(w, need);
}

void word_variables(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const char *option = diagnosis->inferred_option;
    bool inherited = has_note(w, NOTE_FROM_SHELL);
    const char *place = inherited                 ? ""
                        : diagnosis->extent.label ? say(w, " in %s", say_extent(w))
                        : diagnosis->extent.tests ? " for tests"
                                                  : "";
    w->cause->subject = say_list(w, changes_names(w, &diagnosis->changes), 3);
    if (diagnosis->changes.count == 1)
        say_one(w, diagnosis->changes.items, place);
    else
        say_several(w, &diagnosis->changes, place);
    if (inherited)
        say_shell(w);
    if (has_note(w, NOTE_STRICT_PATH))
        say_detail(w, "That is Bazel's fixed PATH, from --incompatible_strict_action_env or an "
                      "upgrade to Bazel 9.");
    if (has_note(w, NOTE_SET_BY_BAZEL))
        say_detail(w, "Bazel sets it itself, from the target's attributes and from options such as "
                      "--test_filter.");
    if (has_note(w, NOTE_INFERRED_OPTION) && diagnosis->extent.label)
        say_detail(w, "This looks like --%s, or an edit to this target's attributes.", option);
    else if (has_note(w, NOTE_INFERRED_OPTION))
        say_detail(
            w,
            "This is what --%s looks like. Without a value, that option takes it from the shell.",
            option);
}

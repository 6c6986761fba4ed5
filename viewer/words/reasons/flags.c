// Arguments were added to commands, or removed from them.
#include "../wording.h"
#include "bzwhy/rules/c_flags.h"

enum { TITLE_ROOM = 56 };

static const char *say_flags_verb(const Wording *w, const BuildChanges *changes) {
    bool repeated = has_note(w, NOTE_GIVEN_TWICE) && changes_all_came_or_went(changes);
    vec_each (change, changes)
        repeated &= change->repeated;
    if (!repeated)
        return say_common_verb(changes);
    return changes->items->after ? "repeated" : "no longer repeated";
}

static void say_title(Wording *w) {
    const BuildChanges *changes = &w->diagnosis->changes;
    const BuildChange *first = changes->items;
    Text flags = {0};
    size_t shown = 0;
    vec_each (change, changes) {
        const char *flag = change_value(change) ? change_value(change) : "";
        if (shown && flags.size + strlen(flag) > TITLE_ROOM)
            break;
        text_printf(&flags, "%s%s", shown++ ? " " : "", flag);
    }
    const char *list = w->cause->subject = text_finish(&flags, w->arena);
    if (changes->count == 1 && first->before && first->after)
        list = say(w, "%s → %s", first->before, first->after);
    w->cause->changes_told = shown == changes->count && strlen(list) <= TITLE_ROOM &&
                             (shown == 1 || changes_all_came_or_went(changes));
    if (!w->cause->changes_told && changes->count == 1)
        list = first->name;
    w->cause->title =
        say(w, "%s%s %s%s: %s%s", say_argument_noun(w), changes->count == 1 ? "" : "s",
            say_flags_verb(w, changes), w->diagnosis->inferred_option ? "" : say_argument_place(w),
            say_brief(w, str(list), TITLE_ROOM), shown < changes->count ? " …" : "");
}

static void say_inferred_option(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const BuildChange *first = diagnosis->changes.items;
    Str option = str(diagnosis->inferred_option);
    ActionRole role = spawn_type(w->run, diagnosis->extent.sample)->role;
    say_detail(w, "Every %s%s has the change: this is what %s --%s looks like.",
               role == ROLE_LINK              ? "link"
               : role == ROLE_TEST            ? "test"
               : str_ends(option, "cxxopt")   ? "C++ compile"
               : str_ends(option, "conlyopt") ? "C compile"
                                              : "compile",
               diagnosis->extent.tools == diagnosis->extent.count ? " of a build tool" : "",
               !first->before  ? "an added"
               : !first->after ? "a dropped"
                               : "a changed",
               option.data);
}

void word_flags(Wording *w) {
    const Note *instrumented = has_note(w, NOTE_INFERRED_SWITCH);
    say_title(w);
    if (has_note(w, NOTE_GIVEN_TWICE))
        say_detail(w, "One build has the flag twice. `test` and `run` inherit the `build` lines of "
                      ".bazelrc, so an option on both, or typed as well, arrives twice.");
    if (has_note(w, NOTE_ABSOLUTE_PATH))
        say_detail(w, "It holds an absolute path, which differs between checkouts and machines.");
    if (instrumented)
        say_detail(w,
                   "This looks like a deliberate switch, such as a --config for %s. Both variants "
                   "write to the same files, so each switch rebuilds them all.",
                   c_flag_is_sanitizer(str(instrumented->text)) ? "a sanitizer" : "coverage");
    const char *attribute = spawn_type(w->run, w->diagnosis->extent.sample)->attribute;
    if (has_note(w, NOTE_INFERRED_BUILD_EDIT))
        say_detail(w,
                   "%s: this looks like an edit to %sa BUILD file, or a select() that follows a "
                   "--define or --config.",
                   w->diagnosis->extent.label ? "Only this target has the change"
                                              : "Only some targets have the change",
                   attribute && w->diagnosis->extent.label ? say(w, "%s in ", attribute) : "");
    if (has_note(w, NOTE_INFERRED_OPTION))
        say_inferred_option(w);
}

// Arguments changed inside a param file, of which both versions were kept.
#include "../wording.h"

enum { MOST_IN_TITLE = 3 };

void word_param_arguments(Wording *w) {
    const BuildChanges *changes = &w->diagnosis->changes;
    bool links =
        action_type_find(run_str(w->run, w->diagnosis->extent.mnemonic))->role == ROLE_LINK;
    vec_each (change, changes)
        w->cause->subject = w->cause->subject && !change->after ? w->cause->subject : change->name;
    w->cause->changes_told = changes->count <= MOST_IN_TITLE && changes_all_came_or_went(changes);
    w->cause->title =
        say(w, "%s%s %s in the param file of %s: %s", links ? "Linker argument" : "Argument",
            changes->count == 1 ? "" : "s", say_common_verb(changes), say_extent(w),
            say_list(w, changes_names(w, changes), MOST_IN_TITLE));
    w->cause->fix.text = "None needed if you edited a BUILD file or rule. Otherwise give build, "
                         "run and test the same options.";
}

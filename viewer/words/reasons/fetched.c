// The rules of repositories ran, and no action ran again for it.
#include "../wording.h"

void word_fetched(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const BuildChange *first = diagnosis->changes.items;
    Strings names = {0};
    vec_each (change, &diagnosis->changes)
        if (change->kind == CHANGE_REPOSITORY)
            arena_push(w->arena, &names, change->name);
    // Without an earlier marker, it may have been the first time.
    bool again = diagnosis->refetches.count &&
                 (w->run->build.refetches.known || !diagnosis->refetches.items->inferred);
    w->cause->subject = say_list(w, names, 3);
    w->cause->changes_told = true;
    w->cause->title =
        say(w, "%s fetched%s: %s%s", names.count == 1 ? "Repository" : "Repositories",
            again                           ? " again"
            : has_note(w, NOTE_FIRST_FETCH) ? " for the first time"
                                            : "",
            w->cause->subject,
            first->after ? say(w, " %s", say_arrow(w, first, 36)) : say_main_trigger(w));
    w->cause->fix.text = diagnosis->refetches.count ? say_refetch_remedy(w)
                         : has_note(w, NOTE_FIRST_FETCH)
                             ? "None needed: this is paid once in each output base."
                             : "None needed the first time. Bazel fetches it again when "
                               "its rule, or a variable or file that the rule reads, "
                               "changes: keep those the same.";
}

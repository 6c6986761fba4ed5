// Actions that are known not to have existed before.
#include "../wording.h"

void word_new_targets(Wording *w) {
    const BuildChanges *targets = &w->diagnosis->changes;
    const char *owners = say_list(w, changes_names(w, targets), 3);
    bool fits = targets->count == 1 || strlen(owners) <= 56;
    w->cause->changes_told = true;
    w->cause->subject = targets->items->name;
    w->cause->title =
        say(w, "Not built before: %s", fits ? owners : units_of(targets->count, "target").text);
    if (!fits)
        say_detail(w, "They are %s.", owners);
    const Note *old = has_note(w, NOTE_OLD_NAME);
    if (old)
        say_detail(w, "It has the sources of %s, so it was probably renamed or copied.",
                   say_brief(w, str(old->text), 70));
    if (has_note(w, NOTE_MAYBE_NOT_NEW))
        say_detail(w, "Or it changed, and the earlier log lacks it because it was up to date.");
    w->cause->fix.text = "None needed: new work has to run once.";
}

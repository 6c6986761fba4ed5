// Targets have new labels, and the sources that they had.
#include "../wording.h"

void word_renamed_targets(Wording *w) {
    const BuildChanges *targets = &w->diagnosis->changes;
    const char *first = say_arrow(w, targets->items, 60);
    w->cause->subject = targets->items->after;
    w->cause->changes_told = targets->count == 1;
    w->cause->title = targets->count == 1
                          ? say(w, "Target renamed: %s", first)
                          : say(w, "%s renamed or moved", units_of(targets->count, "target").text);
    say_detail(w, "The sources are the same, but outputs are named after their target, so no "
                  "earlier result fits.");
    w->cause->fix.text = "None needed: a rename is paid once.";
}

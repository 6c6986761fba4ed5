// Actions that no earlier log has.
#include "../wording.h"

void word_no_baseline(Wording *w) {
    w->cause->title = say(w, "Nothing earlier to compare with: %s", say_extent_count(w));
    say_unpaired(w, true);
    w->cause->fix.text = "Add the log of the last full build: `bzwhy FULL BEFORE AFTER`. Or run "
                         "`bzwhy init` once, and every build is recorded.";
}

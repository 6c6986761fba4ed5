// Actions that no recorded build has run before.
#include "../wording.h"

void word_first_run(Wording *w) {
    w->cause->title = say(w, "First recorded run of %s",
                          units_of(w->diagnosis->cost.total.spawns, "action").text);
    say_unpaired(w, false);
    w->cause->fix.text = "None needed: the next time they run, there is this run to compare with.";
}

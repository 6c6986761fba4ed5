// Actions that no recorded build has run before.
#include "../wording.h"

void word_first_run(Wording *w) {
    if (has_note(w, NOTE_FIRST_IN_LOG)) {
        w->cause->subject = "output base";
        w->cause->title = "First build in the server's log";
        say_detail(w, "The output base is new, `bazel clean --expunge` removed it, or older logs "
                      "are gone.");
        w->cause->fix.text = "If it was built before, a --disk_cache would have kept the results.";
        return;
    }
    w->cause->title = say(w, "First recorded run of %s",
                          units_of(w->diagnosis->cost.total.spawns, "action").text);
    say_unpaired(w, false);
    w->cause->fix.text = "None needed: the next time they run, there is this run to compare with.";
}

// An output base serves one command at a time.
#include "../wording.h"

void word_lock_wait(Wording *w) {
    const Build *holder = w->diagnosis->earlier;
    w->cause->subject = "lock";
    w->cause->title = "Waited for another Bazel command to finish";
    say_detail(w, "%s was still running, and an output base serves one command at a time.",
               holder ? say_build(w, holder) : "Another command");
    w->cause->fix.text = "If an editor or a script runs Bazel beside you, give it a server of its "
                         "own: `bazel --output_base=DIR ...`.";
}

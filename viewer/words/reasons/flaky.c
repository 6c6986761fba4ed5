// The same command on the same inputs passed once and failed once.
#include "../wording.h"

void word_flaky(Wording *w) {
    w->cause->subject = w->diagnosis->changes.items->name;
    w->cause->title = say(w, "Passes and fails on the same inputs: %s", say_extent(w));
    w->cause->fix.text = "It is flaky, was interrupted, or depends on something that it does not "
                         "declare. `bazel test --runs_per_test=20` shows how often a test fails.";
}

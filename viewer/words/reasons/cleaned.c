// `bazel clean` emptied the output base.
#include "../wording.h"

void word_cleaned(Wording *w) {
    w->cause->subject = "bazel clean";
    w->cause->title = "`bazel clean` threw the results away";
    if (w->diagnosis->earlier)
        say_detail(w, "%s emptied the output base.", say_build(w, w->diagnosis->earlier));
    else
        say_detail(w, "The output base was there, but emptied as `bazel clean` leaves it.");
    w->cause->fix.text =
        "Bazel seldom needs a clean: leave it out, or keep results where it does not reach:";
}

// Nothing differs from the last recorded run, and the output base was kept.
#include "../wording.h"

void word_overwritten(Wording *w) {
    w->cause->subject = say_extent(w);
    w->cause->title = "Outputs replaced or deleted between recorded builds";
    say_detail(w,
               "Nothing differs from %s, and the output base was kept. A build that did not go "
               "through bzwhy, such as an IDE's, probably overwrote them.",
               say_build(w, w->diagnosis->earlier));
    w->cause->fix.text =
        "Record every build with `bzwhy init`, to see what that one does differently.";
}

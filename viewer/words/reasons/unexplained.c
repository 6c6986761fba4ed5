// Build events alone, which show no change.
#include "../wording.h"

void word_unexplained(Wording *w) {
    const Run *before = w->diagnosis->before;
    w->cause->subject = w->run->name;
    w->cause->title = before && before->build.options.known
                          ? "No option or variable explains it: probably files changed"
                          : "Nothing earlier to compare with";
}

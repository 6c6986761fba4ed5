// Nothing differs from a run that failed.
#include "../wording.h"

void word_failed_before(Wording *w) {
    say_title_with_extent(w, "Failed last time too");
    w->cause->fix.text = "Bazel never caches a failure, so this runs until it succeeds.";
}

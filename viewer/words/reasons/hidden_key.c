// The cache key changed, and nothing that a log shows did.
#include "../wording.h"

void word_hidden_key(Wording *w) {
    w->cause->subject = say_extent(w);
    w->cause->title =
        say(w, "Cache key changed, though nothing in the log did: %s", w->cause->subject);
    say_detail(w, "Bazel versions compute keys differently. Scrubbing and path mapping change them "
                  "too, without showing in a log.");
    w->cause->fix.text =
        "Pin one Bazel version in .bazelversion, and use the same remote options everywhere.";
}

// From Bazel 9, whether there is a cache at all is part of every local result.
#include "../wording.h"
#include "bzwhy/bazel/cache_options.h"

void word_cache_switched(Wording *w) {
    w->cause->subject = "--disk_cache or --remote_cache";
    w->cause->title =
        say(w, "Cache turned %s: %s", cache_options_in_use(&w->run->build.options) ? "on" : "off",
            w->cause->subject);
    say_detail(w, "Bazel 9 discards its local results whenever a cache is turned on or off.");
}

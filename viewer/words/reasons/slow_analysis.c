// Analysis took most of the time, in a server that had kept its cache.
#include "../wording.h"

void word_slow_analysis(Wording *w) {
    w->cause->subject = "analysis";
    w->cause->title = "Loading and analysis took most of the time";
    say_detail(w, "Nothing shows that the whole analysis cache was dropped. Probably a BUILD or "
                  ".bzl file changed that many targets depend on, or the targets were new to "
                  "this server.");
    w->cause->fix.text = "Build fewer targets, or find the slow macro or rule with "
                         "--starlark_cpu_profile=FILE.";
}

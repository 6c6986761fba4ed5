// The last results were cache hits whose outputs stayed in a cache that is now off.
#include "../wording.h"

void word_not_downloaded(Wording *w) {
    w->cause->subject = say_extent(w);
    w->cause->title = say(w, "Cache turned off: its results had not been downloaded%s",
                          extent_is_one(w) ? say(w, " (%s)", w->cause->subject) : "");
    say_detail(w, "%s took them from a cache, and left most of their outputs there.",
               w->diagnosis->earlier ? say_build(w, w->diagnosis->earlier) : "The earlier build");
    w->cause->fix.text = "Set the cache in .bazelrc, so that every command uses it.";
}

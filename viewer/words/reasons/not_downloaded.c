// The last results were cache hits whose outputs stayed in a cache that is now off.
#include "../wording.h"

void word_not_downloaded(Wording *w) {
    w->cause->subject = say_extent(w);
    w->cause->title = "Cache turned off: its results had not been downloaded";
    say_detail(w, "%s took them from a cache, and left most of their outputs there.",
               say_build(w, w->diagnosis->earlier));
    w->cause->fix.text = "Set the cache in .bazelrc, so that every command uses it.";
}

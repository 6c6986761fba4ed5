// Our own cache had these results, and dropped them.
#include "../wording.h"

void word_evicted(Wording *w) {
    say_title_with_extent(w, "Evicted from the cache");
    say_detail(w, "The cache held these very results, and dropped them to make room.");
    w->cause->fix.text = "Give the cache more room, with `bzwhy serve --max-size`.";
}

// The same command on the same inputs wrote other bytes.
#include "../wording.h"

void word_unreproducible(Wording *w) {
    Strings outputs = {0};
    vec_each (change, &w->diagnosis->changes)
        arena_push(w->arena, &outputs, path_short(str(change->name)).data);
    w->cause->changes_told = true;
    w->cause->subject = outputs.count ? outputs.items[0] : say_extent(w);
    w->cause->title = say(w, "Output is not reproducible: %s", say_list(w, outputs, 2));
    say_detail(w,
               "%s wrote other bytes from the same command and inputs, so what reads them can "
               "never be a cache hit.",
               say_extent(w));
    if (!w->diagnosis->extent.sample->cacheable)
        say_detail(w, "It is also marked as not cacheable, so every clean build runs it.");
    say_partings(w);
    w->cause->fix.text = "Compare the two versions of the file, and remove the time, path or "
                         "random order that the action writes into it.";
}

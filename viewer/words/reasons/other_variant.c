// Sources were compiled a second time, with or without -fPIC.
#include "../wording.h"

void word_other_variant(Wording *w) {
    w->cause->changes_told = true;
    w->cause->subject = "-fPIC";
    w->cause->title = say(w, "Compiled a second time, %s -fPIC: %s",
                          w->diagnosis->changes.items->after ? "with" : "without", say_extent(w));
    say_detail(w,
               "With -c opt, tests and shared libraries take objects with -fPIC, and programs "
               "take them without. Both are kept.%s",
               w->run->build.options.known ? "" : " A change of --force_pic looks like this too.");
    w->cause->fix.text = "None needed. To compile each file only once, use --force_pic everywhere.";
}

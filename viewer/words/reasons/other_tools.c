// A container with other compilers, whose results are cached apart.
#include "../wording.h"

void word_other_tools(Wording *w) {
    w->cause->changes_told = true;
    w->cause->subject = say_list(w, changes_names(w, &w->diagnosis->changes), 4);
    w->cause->title = say(w, "Other tools in the container: %s", w->cause->subject);
    say_detail(w, "The image is the same, so they were installed, mounted or named in a variable. "
                  "bzwhy caches results apart by tools, because Bazel does not hash them.");
    w->cause->fix.text = "Use the same tools every time; best, put them in the image.";
}

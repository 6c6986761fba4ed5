// A script or a program changed, rather than a flag.
#include "../wording.h"

void word_command(Wording *w) {
    w->cause->subject = say_extent(w);
    w->cause->title = say(w, "Command changed: %s", w->cause->subject);
    w->cause->changes_told = !change_value(w->diagnosis->changes.items);
    if (w->cause->changes_told)
        say_detail(w, "Only the spacing or the order of its words differs.");
    if (has_note(w, NOTE_INFERRED_BUILD_EDIT))
        say_detail(w, "This looks like an edit to a BUILD or .bzl file, or a --define or select() "
                      "that the command uses.");
}

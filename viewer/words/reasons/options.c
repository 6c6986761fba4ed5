// Options stand in for a change that the evidence hides, or that people know by their name.
#include "../wording.h"

enum { OPTIONS_IN_TITLE = 3 };

void word_options(Wording *w) {
    const BuildChanges *options = &w->diagnosis->options;
    w->cause->changes_told = options->count <= OPTIONS_IN_TITLE;
    w->cause->subject = say_options(w, options);
    w->cause->title = say(w, "Option%s %s: %s", options->count == 1 ? "" : "s",
                          say_common_verb(options), w->cause->subject);
}

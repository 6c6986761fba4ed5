// A repository's rule ran.
#include "../wording.h"
#include "bzwhy/bazel/paths.h"

void word_fetched(Wording *w) {
    const Span *fetch = w->diagnosis->fetch;
    w->cause->subject = say(w, "@%s", say_brief(w, repository_apparent_name(str(fetch->name)), 60));
    w->cause->title = say(w, "Repository fetched: %s", w->cause->subject);
    say_detail(w, "Its rule ran for %s.", units_duration(fetch->millis).text);
    w->cause->fix.text = "None needed the first time. Bazel fetches it again when its rule, or a "
                         "variable or file that the rule reads, changes: keep those the same.";
}

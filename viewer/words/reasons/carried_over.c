// An earlier build rebuilt the inputs, and stopped short of their users.
#include "../wording.h"

void word_carried_over(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const char *input = diagnosis->changes.items->name;
    w->cause->subject = input;
    w->cause->title = "Inputs were rebuilt by an earlier build";
    vec_each (headline, w->headlines)
        if (headline->fingerprint == diagnosis->fingerprint &&
            headline->build <= diagnosis->earlier->number) {
            w->cause->subject = say(w, "%s", headline->subject);
            w->cause->title = say(w, "%s", headline->title);
        }
    say_files(w);
    say_detail(w, "%s rebuilt %s, and did not get as far as these.",
               say_build(w, diagnosis->earlier),
               diagnosis->changes.count == 1 ? say_brief(w, str(input), 60) : "their inputs");
    w->cause->fix.text = say(w, "See `bzwhy %s`.", say_position(w, diagnosis->earlier));
}

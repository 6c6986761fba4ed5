// Work that an interrupted build left undone.
#include "../wording.h"

void word_interrupted(Wording *w) {
    w->cause->changes_told = true;
    w->cause->subject = "interrupted build";
    w->cause->title = "Finishing an interrupted build";
    say_detail(w, "%s was interrupted %s.", say_build(w, w->diagnosis->earlier),
               has_note(w, NOTE_OUTPUTS_DELETED) ? "after it had deleted their outputs"
                                                 : "before they were done");
    w->cause->fix.text = "None needed: this is work that it left undone.";
}

// Something deleted the output base.
#include "../wording.h"

void word_output_base_lost(Wording *w) {
    const Build *loss = w->diagnosis->earlier;
    w->cause->subject = loss->output_base ? loss->output_base : "output base";
    w->cause->title = "The output base was lost";
    say_detail(w, "%s was gone when %s began.", loss->output_base ? loss->output_base : "It",
               say_build(w, loss));
    if (has_note(w, NOTE_TEMPORARY_DIRECTORY))
        say_detail(w, "It is in a temporary directory, which the system may empty.");
    w->cause->fix.text = "Find what deletes it, or move it with the startup option "
                         "--output_user_root. Or keep results outside it:";
}

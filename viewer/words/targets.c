// What can be said of actions that have no baseline.
#include "wording.h"

void say_unpaired(Wording *w, bool from_logs) {
    const Diagnosis *diagnosis = w->diagnosis;
    const Note *setting = has_note(w, NOTE_SHARES_NEW_SETTING),
               *edit = has_note(w, NOTE_READS_EDITED_FILE);
    w->cause->changes_told = true;
    w->cause->subject = (w->found->before ? w->found->before : w->run)->name;
    say_detail(w, "%s to %s.", diagnosis->extent.count == 1 ? "It belongs" : "They belong",
               say_list(w, changes_names(w, &diagnosis->changes), 3));
    if (from_logs && w->found->before)
        say_detail(w, "A log holds only what ran, so these are new, or were up to date in the "
                      "earlier build.");
    if (setting)
        say_detail(w, "%s of them have the new %s too, which is probably why they ran.",
                   units_count(setting->count).text, say_brief(w, str(setting->text), 50));
    if (edit)
        say_detail(w,
                   "%s was edited, and is an input of %s of them: that is probably why they ran.",
                   say_brief(w, str(edit->text), 70), units_count(edit->count).text);
}

// An external repository has another canonical name, and the same files.
#include "../wording.h"

void word_repository_renamed(Wording *w) {
    const BuildChanges *renames = &w->diagnosis->changes;
    w->cause->subject = say_list(w, changes_names(w, renames), 3);
    w->cause->changes_told = renames->count == 1;
    w->cause->title = renames->count == 1
                          ? say(w, "Repository renamed: %s", say_arrow(w, renames->items, 45))
                          : say(w, "Repositories renamed: %s", w->cause->subject);
    say_detail(w,
               "The files are the same, but the canonical name is in all their paths. It changes "
               "with the rule, extension or module that declares the repository, and with "
               "Bazel's version.");
    w->cause->fix.text = "None needed if you changed how it is declared: this is paid once. Builds "
                         "share results only if they declare it in the same way.";
}

// The last results are in the output base of another user, checkout or place.
#include "../wording.h"

void word_other_output_base(Wording *w) {
    const BuildChange *change = w->diagnosis->changes.items;
    w->cause->changes_told = true;
    w->cause->subject = change->after;
    w->cause->title = say(w, "Another %s: %s",
                          change->kind == CHANGE_USER        ? "user, so another output base"
                          : change->kind == CHANGE_WORKSPACE ? "checkout, so another output base"
                                                             : "output base",
                          say_arrow(w, change, 50));
    say_detail(w, "%s",
               change->kind == CHANGE_OUTPUT_BASE
                   ? "Its place follows HOME, --output_base and --output_user_root."
                   : "Bazel keeps its results apart for each user and each workspace path.");
    if (w->found->uses_cache)
        w->cause->fix.text = "The cache did not have these results either: check that both builds "
                             "use the same one, and that the earlier may write to it.";
    else if (change->kind == CHANGE_USER)
        w->cause->fix.text = "Build as one user, and use sudo only for the program that was built.";
    else
        w->cause->fix.text = "Let all output bases share their results:";
}

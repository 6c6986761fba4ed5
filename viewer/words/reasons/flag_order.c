// The same arguments came in another order.
#include "../wording.h"

void word_flag_order(Wording *w) {
    const BuildChange *change = w->diagnosis->changes.items;
    w->cause->subject = change->after;
    w->cause->title = say(w, "%ss reordered%s: %s now comes before %s", say_argument_noun(w),
                          say_argument_place(w), say_brief(w, str(change->after), 40),
                          say_brief(w, str(change->before), 40));
    w->cause->changes_told = true;
    say_detail(w, "The same arguments in another order are another command to Bazel.");
    w->cause->fix.text =
        "Give these options in one place, best in .bazelrc, so that their order cannot vary.";
}

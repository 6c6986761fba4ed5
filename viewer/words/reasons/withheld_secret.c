// All that was published of these actions is equal, but they are given a secret.
#include "../wording.h"

void word_withheld_secret(Wording *w) {
    say_title_with_extent(w, "A secret that the actions are given probably differs");
    w->cause->subject = "<secret 1>";
    say_detail(w, "Nothing else differs. Secrets are not published, so they cannot be compared.");
    w->cause->fix.text = "Keep secrets out of commands and --action_env: each value has cache keys "
                         "of its own. Give them only to the actions that need them.";
}

// Path mapping was turned on or off.
#include "../wording.h"

void word_path_mapping(Wording *w) {
    bool on = w->diagnosis->changes.items->after != NULL;
    w->cause->changes_told = true;
    w->cause->subject = "--experimental_output_paths";
    w->cause->title = say(w, "Path mapping turned %s: commands %s " MAPPED_DIRECTORY,
                          on ? "on" : "off", on ? "now name" : "no longer name");
    say_detail(w, "--experimental_output_paths=strip hides the configuration from the actions that "
                  "support it, so each gets another key.");
    w->cause->fix.text = "None needed if you meant it: this is paid once. Give every build that "
                         "shares a cache the same setting.";
}

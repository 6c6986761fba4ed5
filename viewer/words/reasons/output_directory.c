// The outputs moved to another directory under bazel-out, in the same mode.
#include "../wording.h"

void word_output_directory(Wording *w) {
    const BuildChange *move = has_note(w, NOTE_MOVE)->changes.items;
    w->cause->subject = move->after;
    w->cause->title = say(w, "Output directory moved: %s", say_arrow(w, move, 50));
    if (configuration_is_tool(str(move->after)))
        say_detail(w, "Tools are built there. Its name follows the execution platform, the "
                      "--host_* options and the Bazel version.");
    else if (configuration_has_transition(str(move->before)) ||
             configuration_has_transition(str(move->after)))
        say_detail(w, "The ST hash stands for the settings that a rule's transition changed; "
                      "`bazel config` lists and compares them.");
    else
        say_detail(w, "Its name follows --cpu, --platforms and --platform_suffix.");
    say_flags_beside_move(w);
    w->cause->fix.text = remedy_text(REMEDY_BOTH_KEPT);
}

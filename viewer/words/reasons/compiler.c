// Actions ran another program of a toolchain.
#include "../wording.h"

void word_compiler(Wording *w) {
    const BuildChange *program = changes_find(&w->diagnosis->changes, CHANGE_PROGRAM);
    const Note *move = has_note(w, NOTE_MOVE);
    w->cause->subject = program->after;
    w->cause->title = say(w, "Compiler changed: %s", say_arrow(w, program, 60));
    say_flags_beside_toolchain(w);
    if (move)
        say_detail(w, "The outputs moved from %s to %s, as with --platforms or --cpu.",
                   move->changes.items->before, move->changes.items->after);
    if (has_note(w, NOTE_DETECTED_COMPILER))
        say_detail(w, "Bazel picks the compiler from CC and PATH in the shell that starts it.");
    w->cause->fix.text = "Give every command the same --platforms, --config and toolchain options.";
}

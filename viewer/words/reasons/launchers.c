// The scripts that start programs changed, and nothing else did.
#include "../wording.h"

void word_launchers(Wording *w) {
    const BuildChanges *files = &w->diagnosis->changes;
    const Note *settings = has_note(w, NOTE_LAUNCHER_SETTINGS);
    w->cause->changes_told = true;
    w->cause->subject = files->items->name;
    w->cause->title =
        files->count == 1
            ? say(w, "Launcher script changed: %s", say_brief(w, str(w->cause->subject), 90))
            : say(w, "Launcher scripts changed: %s", units_of(files->count, "program").text);
    if (files->count > 1)
        say_detail(w, "They are %s.", say_list(w, changes_names(w, files), 3));
    say_detail(w, "Bazel writes a launcher itself, so no log holds its text.");
    if (settings)
        say_detail(w, "Probably one of the settings that go into it changed: %s.",
                   say_list(w, settings->names, 6));
    w->cause->fix.text =
        "None needed if you meant it. `bazel aquery TARGET` shows what goes into a "
        "launcher, under Substitutions.";
}

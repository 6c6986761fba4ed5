// What to call a recorded build.
#include "wording.h"

enum { COMMAND_COLUMNS = 60 };

const char *say_position(const Wording *w, const Build *build) {
    Timeline timeline = w->found->timeline;
    const Build *listed = timeline_find(timeline, build->number);
    return listed ? say(w, "@%td", timeline.items + timeline.count - listed) : "an old build";
}

// Long commands are told apart by their options, so the targets go first.
static const char *say_command_line(const Wording *w, const Build *build) {
    Str line = str(build->command_line);
    if (line.size <= COMMAND_COLUMNS)
        return line.data;
    Text kept = {0};
    bool dropped = false;
    while (line.size) {
        Str word = str_cut(&line, ' ');
        if (strings_have(&build->targets, word))
            dropped = true;
        else
            text_printf(&kept, "%s%.*s", kept.size ? " " : "", STR_ARG(word));
    }
    const char *brief = say_brief(w, text_str(&kept), COMMAND_COLUMNS);
    text_close(&kept);
    return dropped ? say(w, "%s …", brief) : brief;
}

const char *say_build(const Wording *w, const Build *build) {
    const char *position = say_position(w, build);
    return build->command_line ? say(w, "`bazel %s` (%s)", say_command_line(w, build), position)
                               : position;
}

void say_local_loss(Wording *w) {
    const Note *loss = has_note(w, NOTE_LOCAL_LOSS);
    if (loss)
        say_detail(w, "Bazel had no copy of its own, since %s.",
                   loss->build->base_state == BASE_CLEANED ? "`bazel clean` had run"
                                                           : "the output base was lost");
}

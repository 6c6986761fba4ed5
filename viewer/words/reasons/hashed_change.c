// Something changed of which the evidence holds only a hash, or Bazel's word for it.
#include "../wording.h"

static void say_limits(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    bool lacks_commands = w->run->lacks & LACKS_COMMANDS;
    Id source = spawn_main_source(w->run, diagnosis->extent.sample);
    if (diagnosis->kind == CAUSE_FLAG)
        say_detail(w, "The evidence does not show which argument it was.");
    else if (diagnosis->kind == CAUSE_ENV)
        say_detail(w, "The evidence does not show which variable it was; most often it is PATH.");
    else if (diagnosis->kind == CAUSE_UNKNOWN && !diagnosis->extent.sample->merged_digest &&
             lacks_commands)
        say_detail(w, "The evidence shows that they ran, and not why.");
    else if (diagnosis->kind == CAUSE_UNKNOWN && lacks_commands)
        say_detail(w, "Bazel 9 keeps one hash of an action's command, environment and files, so it "
                      "could be any of them.");
    else if (diagnosis->kind == CAUSE_UNKNOWN)
        say_detail(w, "The cache has only their keys to tell them apart by.");
    else if (!lacks_commands && diagnosis->extent.mnemonic &&
             spawn_type(w->run, diagnosis->extent.sample)->role == ROLE_LINK)
        say_detail(w, "The evidence does not show which inputs. A link's param file is one, so "
                      "--linkopt looks like this too.");
    else if (source && diagnosis->extent.count == 1)
        say_detail(w, "The command is the same, so it was %s, a header or the compiler.",
                   say_brief(w, run_str(w->run, source), 70));
    else
        say_detail(w, "The evidence does not show which %s.",
                   lacks_commands ? "files; an output that was changed or deleted counts too"
                                  : "inputs");
}

static void say_shell(Wording *w) {
    Strings variables = {0};
    vec_each (variable, &w->run->build.shell)
        arena_push(w->arena, &variables, say(w, "%s=%s", variable->name, variable->value));
    if (variables.count)
        say_detail(w, "The shell now gives %s.", say_list(w, variables, 3));
}

void word_hashed_change(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const Note *headers = has_note(w, NOTE_SUSPECT_HEADERS);
    CauseKind kind = diagnosis->kind;
    // Only probably: an entry may be older than the earlier build, which then did not need it.
    bool edited = has_note(w, NOTE_SAME_SETTINGS);
    w->cause->subject = say_extent(w);
    w->cause->title = say(w, "%s changed: %s",
                          kind == CAUSE_FLAG     ? "Command"
                          : kind == CAUSE_ENV    ? "Environment"
                          : kind == CAUSE_INPUTS ? "Files"
                          : edited               ? "Probably files"
                                                 : "Something",
                          w->cause->subject);
    if (edited)
        say_detail(w,
                   "Both builds had the same options, variables and Bazel, so probably %s file was "
                   "edited.",
                   kind == CAUSE_INPUTS    ? "a source"
                   : kind == CAUSE_UNKNOWN ? "a source or BUILD"
                                           : "a BUILD or .bzl");
    else
        say_limits(w);
    if (headers)
        say_detail(w,
                   "If a file was edited, it was probably %s%s: %s of these %s include it, and "
                   "none that stayed the same does.",
                   headers->names.count > 1 ? "one of " : "", say_list(w, headers->names, 3),
                   units_count(headers->count).text, units_of(headers->total, "compile").text);
    if ((w->run->lacks & LACKS_INPUTS) &&
        diagnosis->cost.total.spawns > diagnosis->cost.direct.spawns)
        say_detail(w, "What followed from it is inferred.");
    if (has_note(w, NOTE_SHELL_VALUES))
        say_shell(w);
}

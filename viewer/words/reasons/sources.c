// Source files were edited, added or removed, in the workspace or in an external repository.
#include "../wording.h"

// With its final slash; empty if the files share none.
static Str find_common_directory(const BuildChanges *files) {
    Str common = str(files->items->name);
    vec_each (file, files)
        common.size = str_common_start(common, str(file->name));
    common.size -= path_base(common).size;
    return common;
}

static const char *say_files_verb(const BuildChanges *files) {
    bool edited = true;
    vec_each (file, files)
        edited &= file->before && file->after;
    return edited ? "edited" : say_common_verb(files);
}

// Returns the headline, if the moves are all there is.
static const char *say_moves(Wording *w, const BuildChanges *moves) {
    enum { MOST_TOLD = 3 };
    bool only = moves->count * 2 == w->diagnosis->changes.count;
    w->cause->subject = moves->items->after;
    if (only)
        w->cause->shares.count = 0;
    if (only && moves->count == 1)
        return say(w, "File moved: %s", say_arrow(w, moves->items, 70));
    for (size_t i = 0; i < moves->count && i < MOST_TOLD; i++)
        say_detail(w, "Moved: %s.", say_arrow(w, &moves->items[i], 70));
    return only ? say(w, "%s moved", units_of(moves->count, "file").text) : NULL;
}

static void say_interface(Wording *w) {
    const Note *changed = has_note(w, NOTE_INTERFACE_CHANGED),
               *same = has_note(w, NOTE_INTERFACE_SAME), *none = has_note(w, NOTE_NO_INTERFACE);
    if (changed)
        say_detail(w, "The interface changed (%s), so %s recompiled.",
                   say_brief(w, str(changed->text), 60),
                   units_of(changed->count, "dependent").text);
    if (same)
        say_detail(w, "The interface did not change (%s), so no dependent recompiled.",
                   say_brief(w, str(same->text), 60));
    if (none)
        say_detail(w,
                   "%s recompiled: the library (%s) is its own interface, so even an edit to a "
                   "body reaches them.",
                   units_of(none->count, "dependent").text, say_brief(w, str(none->text), 60));
}

static const char *say_headline(Wording *w, const BuildChanges *files) {
    Str directory = find_common_directory(files);
    bool external = path_repository(directory).size;
    // A file that came or went may have existed all along, and only joined or left a target.
    bool joined = !external && changes_all_came_or_went(files);
    const char *noun = external ? "External file" : joined ? "Input" : "Source";
    const Note *old = has_note(w, NOTE_OLD_NAME);
    if (old)
        say_detail(w, "It has the contents that %s had, so it was probably renamed or copied.",
                   say_brief(w, str(old->text), 70));
    else if (joined)
        say_detail(w, "Probably srcs, hdrs, data or deps changed, or what a glob matches.");
    w->cause->subject = files->count > 1 && directory.size ? say(w, "%.*s", STR_ARG(directory))
                                                           : files->items->name;
    if (files->count == 1)
        return say(w, "%s %s: %s", noun, say_files_verb(files),
                   say_brief(w, str(w->cause->subject), 100));
    return say(w, "%ss %s: %s%s%s", noun, say_files_verb(files),
               units_of(files->count, "file").text, directory.size ? " in " : "",
               say_brief(w, directory, 60));
}

void word_sources(Wording *w) {
    const Note *branch = has_note(w, NOTE_BRANCH), *turns = has_note(w, NOTE_BRANCHES_TAKE_TURNS);
    say_files(w);
    const Note *moves = has_note(w, NOTE_FILES_MOVED);
    const char *headline = moves ? say_moves(w, &moves->changes) : NULL;
    headline = headline ? headline : say_headline(w, &w->diagnosis->changes);
    say_interface(w);
    const char *from =
        branch || turns ? say_brief(w, str((turns ? turns : branch)->build->git_branch), 40) : NULL;
    const char *to = from ? say_brief(w, str(w->run->build.git_branch), 40) : NULL;
    w->cause->title =
        turns ? say(w, "Branches %s and %s keep overwriting each other", from, to) : headline;
    if (branch)
        say_detail(w, "The branch changed from %s to %s.", from, to);
    if (turns) {
        say_detail(w, "%s.", headline);
        say_detail(w, "Bazel keeps only the latest result of each action: %u switches so far.",
                   turns->count);
    }
    w->cause->fix.text =
        has_note(w, NOTE_RUNTIME_LITTER)
            ? "Python wrote these while it ran. Exclude **/*.pyc from the "
              "repository's glob, or upgrade the rules that fetch it."
            : "None needed if you edited this repository, or changed what you use of it.";
}

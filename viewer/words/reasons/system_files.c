// Our own cache had these results, but made with other system files.
#include "../wording.h"

enum { MOST_NAMED = 4 };

void word_system_files(Wording *w) {
    const BuildChanges *files = &w->diagnosis->changes;
    w->cause->changes_told = true;
    w->cause->subject = files->items->name;
    w->cause->title = say(w, "System file %s: %s", say_verb(files->items),
                          say_brief(w, str(w->cause->subject), 70));
    Strings others = {0};
    for (size_t i = 1; i < files->count && i <= MOST_NAMED; i++)
        arena_push(w->arena, &others,
                   say(w, "%s (%s)", files->items[i].name, say_verb(&files->items[i])));
    if (others.count)
        say_detail(w, "Others that differ include %s.", say_list(w, others, MOST_NAMED));
    say_detail(w,
               "Bazel does not hash system files, so bzwhy's cache does. The results that it held "
               "were made with other ones, and could be wrong here.");
    w->cause->fix.text =
        w->run->build.container.id
            ? "None needed if you meant it: the cache keeps the results of both. Otherwise install "
              "and mount the same files each time; best, put them in the image."
            : "None needed if you meant it: the cache keeps the results of both.";
}

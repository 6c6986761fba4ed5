// How a variable such as PATH changed.
#include "bzwhy/bazel/environment.h"
#include "wording.h"

enum { MOST_ENTRIES = 1000 }; // the search for entries is quadratic

// The entries of one search path that the other lacks, or NULL.
static const char *say_entries_only_in(const Wording *w, const char *path, const char *other) {
    char separator = environment_path_separator(path);
    Strings names = {0};
    Str rest = str(path);
    for (int i = 0; rest.size && i < MOST_ENTRIES; i++) {
        Str entry = str_cut(&rest, separator);
        if (!environment_path_has(other, entry))
            arena_push(w->arena, &names,
                       entry.size ? say(w, "%.*s", STR_ARG(entry)) : "an empty entry");
    }
    return names.count ? say_list(w, names, 3) : NULL;
}

bool is_search_path(const BuildChange *change) {
    return str_ends(str(change->name), "PATH") && change->before && change->after;
}

const char *say_path_entries(const Wording *w, const BuildChange *change) {
    const char *gained = say_entries_only_in(w, change->after, change->before);
    const char *lost = say_entries_only_in(w, change->before, change->after);
    if (gained && lost)
        return say(w, "%s gained %s, and lost %s", change->name, gained, lost);
    if (gained || lost)
        return say(w, "%s %s %s", change->name, gained ? "gained" : "lost", gained ? gained : lost);
    return say(w, "%s has the same entries, reordered or repeated", change->name);
}

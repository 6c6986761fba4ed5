// Files with their costs.
#include "commits.h"
#include "wording.h"

enum { DIRECTORIES_SHOWN = 4 };

static void say_directories(Wording *w) {
    Strings names = {0};
    vec_each (directory, &w->diagnosis->directories)
        arena_push(w->arena, &names,
                   say(w, "%s/ (%s, %s)",
                       *directory->name ? say_brief(w, str(directory->name), 40) : ".",
                       units_of(directory->files, "file").text, say_cost(w, directory->cost).text));
    if (names.count > 1)
        say_detail(w, "By directory: %s.", say_list(w, names, DIRECTORIES_SHOWN));
}

void say_files(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    size_t priced = diagnosis->file_costs.count;
    w->cause->changes_told = true;
    vec_each (commits, &diagnosis->commits)
        say_detail(w, "Behind %s: %s.", say_brief(w, str(commits->path), 60),
                   say_commits(commits, w->arena));
    // The headers of a new dependency all reach the same actions, and a table would only repeat
    // that.
    if (priced > DIRECTORIES_SHOWN && changes_all_came_or_went(&diagnosis->changes) &&
        vec_last(&diagnosis->file_costs)->spawns == diagnosis->cost.total.spawns) {
        say_detail(w, "They are %s.", say_list(w, changes_names(w, &diagnosis->changes), 3));
        return;
    }
    say_directories(w);
    for (size_t i = 0; i < priced && diagnosis->changes.count > 1; i++) {
        const BuildChange *file = &diagnosis->changes.items[i];
        const char *name = file->before && file->after
                               ? file->name
                               : say(w, "%s (%s)", file->name, say_verb(file));
        arena_push(w->arena, &w->cause->shares, (CostRow){name, diagnosis->file_costs.items[i]});
    }
}

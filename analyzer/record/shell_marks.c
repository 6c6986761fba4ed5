#include "shell_marks.h"

#include "bzwhy/base/map.h"
#include "bzwhy/bazel/environment.h"

enum { MOST_MARKS = 1024 };

void shell_marks_add(Job *job) {
    Build *build = &job->entry.build;
    Strings names = {0};
    environment_names(build, &build->arena, &names);
    vec_each (name, &names) {
        const char *value = shell_get(*name);
        if (value && environment_inherits(build, *name))
            vec_push(&job->inherited, shell_mark(*name, str(value)));
    }
}

static void keep_if_marked(History *history, const Job *job, const char *name, const char *logged) {
    ShellMarks *marks = &history->inherited;
    const char *value = shell_origin(&job->inherited, name, logged);
    if (!value || shell_origin(marks, name, value) == value)
        return;
    if (marks->count >= MOST_MARKS)
        memmove(marks->items, marks->items + 1, --marks->count * sizeof *marks->items);
    vec_push(marks, shell_mark(name, str(value)));
}

void shell_marks_keep(History *history, const Job *job, const Run *run) {
    Map seen = {0};
    vec_each (spawn, &run->spawns)
        vec_each (pair, &spawn->env)
            if (!(*map_slot(&seen, map_pair(pair->name, pair->value)))++)
                keep_if_marked(history, job, run_text(run, pair->name), run_text(run, pair->value));
    map_close(&seen);
    if (run->build.compiler.path)
        keep_if_marked(history, job, "CC", run->build.compiler.path);
}

// A dependency has another version, or an external repository has other files.
#include "../wording.h"
#include "bzwhy/bazel/repository_name.h"

static const char *say_versions(const Wording *w, const BuildChange *change) {
    const char *name = say_brief(w, str(change->name), 50);
    return change->after ? say(w, "%s %s", name, say_arrow(w, change, 36)) : name;
}

static const char *say_one(const Wording *w, const BuildChange *change) {
    const Note *repository = has_note(w, NOTE_REPOSITORY);
    if (!change->after)
        return say(w, "Repository changed: %s%s", say_versions(w, change), say_main_trigger(w));
    if (change->name[0] == '@' || !repository)
        return say(w, "Dependency updated: %s", say_versions(w, change));
    return say(w, "Dependency updated: %s in @%s", say_versions(w, change),
               say_brief(w, repository_short_name(str(repository->text)), 40));
}

static const char *say_inner_path(const char *path) {
    Str repository = path_repository(str(path));
    return repository.size && repository.data[repository.size]
               ? repository.data + repository.size + 1
               : path;
}

void word_repository_changed(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    Strings names = {0}, versions = {0}, files = {0}, arguments = {0};
    bool versioned = true;
    vec_each (change, &diagnosis->changes) {
        if (change->kind == CHANGE_FILE)
            arena_push(w->arena, &files, say_inner_path(change->name));
        if (change->kind == CHANGE_ARGUMENT || change->kind == CHANGE_SCRIPT)
            arena_push(w->arena, &arguments, change_value(change));
        if (change->kind != CHANGE_REPOSITORY)
            continue;
        arena_push(w->arena, &names, change->name);
        arena_push(w->arena, &versions, say_versions(w, change));
        versioned &= change->after != NULL;
    }
    w->cause->subject = say_list(w, names, 3);
    w->cause->changes_told = true;
    if (names.count == 1)
        w->cause->title = say_one(w, diagnosis->changes.items);
    else if (versioned)
        w->cause->title = say(w, "Dependencies updated: %s", w->cause->subject);
    else
        w->cause->title =
            say(w, "Repositories changed: %s%s", w->cause->subject, say_main_trigger(w));
    if (names.count > 1 && versioned)
        say_detail(w, "They are %s.", say_list(w, versions, 6));
    if (!versioned && files.count)
        say_detail(w, "%s: %s.", files.count == 1 ? "One file differs" : "These files differ",
                   say_list(w, files, 4));
    if (arguments.count)
        say_detail(w, "Commands now have %s.", say_list(w, arguments, 3));
    w->cause->fix.text =
        diagnosis->refetches.count ? say_refetch_remedy(w)
        : versioned ? "None needed if you meant the update: it is paid once. Otherwise pin the "
                      "version in a lock file."
                    : "None needed if you updated or edited it. Otherwise its rule gives different "
                      "files each time it runs: pin its version and checksum.";
}

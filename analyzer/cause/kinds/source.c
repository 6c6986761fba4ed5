// Source files were edited, added or removed, in the workspace or in an external repository.
#include "../describe.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"

static const char *verb_of(const Cause *cause) {
    const char *verb = say_verb(&cause->changes.items[0]);
    vec_each (change, &cause->changes)
        if (strcmp(say_verb(change), verb) != 0)
            return "changed";
    return strcmp(verb, "changed") == 0 ? "edited" : verb;
}

// With its final slash; empty if the files share none.
static Str common_directory(const Cause *cause) {
    Str common = str(cause->changes.items[0].name);
    vec_each (change, &cause->changes) {
        size_t size = 0;
        while (size < common.size && change->name[size] == common.data[size])
            size++;
        common.size = size;
    }
    common.size -= path_base(common).size;
    return common;
}

// An earlier source with the contents of the one at `path`, which this build does not read; or 0.
static Id find_old_name(const Inquiry *inquiry, Id path) {
    const Run *after = inquiry->after;
    Id digest = 0, found = 0;
    vec_each (file, &after->files)
        digest = file->path == path ? file->digest : digest;
    for (const Run *run = inquiry->diff->runs; digest && run < after; run++)
        vec_each (file, &run->files)
            if (file->digest == digest && !path_is_output(run_str(run, file->path)))
                found = file->path;
    vec_each (file, &after->files)
        found = file->path == found ? 0 : found;
    return found;
}

static void say_reason_for_inputs(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    const Cause *cause = scope->cause;
    bool one_added = cause->changes.count == 1 && !cause->changes.items[0].before;
    Id path = pool_find(inquiry->after->pool, str(cause->subject));
    Id old = one_added ? find_old_name(inquiry, path) : 0;
    if (old)
        say_detail(scope, "It has the contents that %s had, so it was probably renamed or copied.",
                   say_brief(inquiry, run_str(inquiry->after, old), 70));
    else
        say_detail(scope, "Probably srcs, hdrs, data or deps changed, or what a glob matches.");
}

static void fix_repository(const Scope *scope) {
    Cause *cause = scope->cause;
    vec_each (change, &cause->changes)
        if (!str_ends(str(change->name), ".pyc")) {
            cause->fix.text = "If you did not update this dependency, its repository rule gives "
                              "different files each time: pin its version and checksum.";
            return;
        }
    cause->fix.text = "Python wrote these while it ran. Exclude **/*.pyc from the repository's "
                      "glob, or upgrade the rules that fetch it.";
}

void source_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    shares_describe(scope);
    if (cause->changes.count == 0)
        return;
    Str directory = common_directory(cause);
    bool external = path_repository(directory).size > 0;
    const char *verb = verb_of(cause);
    // A file that came or went may have existed all along, and only joined or left a target.
    bool edited = strcmp(verb, "edited") == 0;
    const char *noun = external                                 ? "External file"
                       : edited || strcmp(verb, "changed") == 0 ? "Source"
                                                                : "Input";
    if (cause->changes.count == 1) {
        cause->subject = cause->changes.items[0].name;
        cause->title =
            say(inquiry, "%s %s: %s", noun, verb, say_brief(inquiry, str(cause->subject), 100));
    } else {
        cause->subject = directory.size ? say(inquiry, "%.*s", STR_ARG(directory))
                                        : cause->changes.items[0].name;
        cause->title =
            say(inquiry, "%ss %s: %s%s%s", noun, verb, units_of(cause->changes.count, "file").text,
                directory.size ? " in " : "", say_brief(inquiry, directory, 60));
    }
    if (strcmp(noun, "Input") == 0)
        say_reason_for_inputs(scope);
    if (external)
        fix_repository(scope);
    else
        cause->fix.text = FIX_NONE;
}

// Source files were edited, added or removed, in the workspace or in an external repository.
#include "../describe.h"
#include "bzwhy/paths.h"
#include "bzwhy/units.h"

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
        say_detail(scope, "This looks like a change to srcs, hdrs, data or deps, or to what a "
                          "glob matches.");
    if (external)
        fix_repository(scope);
    else
        cause->fix.text = "None needed if you meant this change.";
}

// Where changed options were set.
#include "wording.h"

enum { OPTIONS_SHOWN = 3, OPTION_COLUMNS = 60 };

static const char *say_option(const Wording *w, const Option *option) {
    return say_brief(w, str(option->text), OPTION_COLUMNS);
}

const char *say_options(const Wording *w, const BuildChanges *options) {
    return say_list(w, changes_values(w, options), OPTIONS_SHOWN);
}

static const char *say_file(const Wording *w, const Build *build, const Option *option) {
    Str path = str(option->source), inner = path;
    bool inside = build->workspace && str_skip(&inner, build->workspace) && str_skip(&inner, "/");
    return say_brief(w, inside ? inner : path, OPTION_COLUMNS);
}

const char *say_option_place(const Wording *w, const Build *build, const Option *option) {
    if (!option->source)
        return "";
    if (!option->section)
        return " on the command line";
    return say(w, " on a `%s` line of %s", option->section, say_file(w, build, option));
}

static const char *say_origin(const Wording *w, const BuildChange *change) {
    const Build *build = change->after ? &w->run->build : &w->diagnosis->before->build;
    const Option *option = change_option(change), *root = change->origin.root;
    if (root == option)
        return say_option_place(w, build, option);
    return say(w, " through %s%s (`%s` in %s)", say_option(w, root),
               say_option_place(w, build, root), option->section, say_file(w, build, option));
}

static const char *say_command(const Wording *w, const Build *build) {
    return build->command ? say(w, "`bazel %s`", build->command) : "build";
}

// Options that came to one place, or went from it, share a sentence.
static bool go_together(const Wording *w, const BuildChange *a, const BuildChange *b) {
    bool came = !a->before && !b->before, went = !a->after && !b->after;
    return (came || went) && strcmp(say_origin(w, a), say_origin(w, b)) == 0;
}

static void say_alike(Wording *w, const BuildChanges *alike) {
    const BuildChange *first = alike->items;
    const Build *earlier = &w->diagnosis->before->build;
    const char *now = say_command(w, &w->run->build), *then = say_command(w, earlier);
    const char *options = say_options(w, alike), *origin = say_origin(w, first);
    if (!first->after)
        say_detail(w, "The earlier %s had %s%s; this %s did not.", then, options, origin, now);
    else
        say_detail(w, "This %s had %s%s; the earlier %s %s.", now, options, origin,
                   strings_equal(earlier->command, w->run->build.command) ? "one" : then,
                   first->before ? say(w, "had %s", say_option(w, first->origin.before))
                                 : "did not");
}

static void say_origins(Wording *w, const BuildChanges *options) {
    size_t told = 0;
    for (int sentence = 0; sentence < OPTIONS_SHOWN && told < options->count; sentence++) {
        BuildChanges alike = {.items = options->items + told, .count = 1};
        while (told + alike.count < options->count &&
               go_together(w, alike.items, &alike.items[alike.count]))
            alike.count++;
        say_alike(w, &alike);
        told += alike.count;
    }
    if (told < options->count)
        say_detail(w, "%s changed with them.", units_of(options->count - told, "more option").text);
}

void say_standing_option(Wording *w, const Option *option) {
    w->cause->subject = option->text;
    say_detail(w, "This %s had %s%s.", say_command(w, &w->run->build), say_option(w, option),
               say_option_place(w, &w->run->build, option));
}

void say_option_ties(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const BuildChanges *options = &diagnosis->options;
    if (!options->count)
        return;
    say_origins(w, options);
    if (diagnosis->tie == TIE_POSSIBLE) {
        say_detail(w, "%s may be the reason, unless a BUILD or source file changed.",
                   options->count == 1 ? "That option" : "One of those options");
        return;
    }
    const Option *config = diagnosis->config;
    if (diagnosis->kind == CAUSE_FLAG || diagnosis->kind == CAUSE_PARAM_FILE)
        w->cause->subject = config ? config->text : say_options(w, options);
    if (config || (diagnosis->tie == TIE_NAMED && diagnosis->reason != REASON_OPTIONS))
        w->cause->title = say(w, "%s (%s)", w->cause->title,
                              config ? say_option(w, config) : say_options(w, options));
    if (diagnosis->tie == TIE_NAMED)
        say_detail(w, "A select() or rule probably turns that option into this change.");
}

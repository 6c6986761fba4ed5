#include "bzwhy/bazel/target_pattern.h"

Str label_bare(Str text) {
    while (str_skip(&text, "@"))
        continue;
    return text;
}

// Takes "@repo//" or "//" off the front. False if the label is relative.
static bool take_repository(Str *label, Str *repository) {
    *repository = str("");
    if (!str_starts(*label, "@"))
        return str_skip(label, "//");
    *label = label_bare(*label);
    *repository = str_cut(label, '/');
    str_skip(label, "/");
    return true;
}

Label label_parse(Str text) {
    Label label;
    take_repository(&text, &label.repository);
    label.package = str_cut(&text, ':');
    label.name = text.size            ? text
                 : label.package.size ? path_base(label.package)
                                      : label.repository;
    return label;
}

Str label_plain(Str text) {
    Str rest = label_bare(text);
    return str_starts(rest, "//") ? rest : text;
}

Str repository_apparent_name(Str repository) {
    Str module = str_cut(&repository, '+');
    return str_cut(&module, '~');
}

const char *target_pattern_here(const char *directory, const char *workspace) {
    Str here = str(directory ? directory : "");
    if (!str_skip(&here, workspace))
        return "";
    str_skip(&here, "/");
    return here.data;
}

TargetPattern target_pattern_parse(const char *text, const char *here, Arena *arena) {
    TargetPattern pattern = {0};
    Str rest = str(text), repository;
    pattern.negative = str_skip(&rest, "-");
    bool absolute = take_repository(&rest, &repository);
    pattern.repository = arena_str(arena, repository);

    Str package = str_cut(&rest, ':');
    pattern.recursive = str_ends(package, "...");
    package.size -= pattern.recursive ? 3 : 0;
    package.size -= str_ends(package, "/");
    here = absolute ? "" : here;
    pattern.package =
        arena_printf(arena, "%s%s%.*s", here, *here && package.size ? "/" : "", STR_ARG(package));

    if (pattern.recursive || str_is_one_of(rest, "all * all-targets"))
        pattern.name = NULL;
    else if (rest.size)
        pattern.name = rest.data;
    else
        pattern.name = *pattern.package ? path_base(str(pattern.package)).data : pattern.repository;
    return pattern;
}

bool target_pattern_matches(const TargetPattern *pattern, Label label) {
    if (!str_is(label.repository, pattern->repository) &&
        !(*pattern->repository &&
          str_is(repository_apparent_name(label.repository), pattern->repository)))
        return false;
    Str below = label.package;
    if (*pattern->package &&
        !(str_skip(&below, pattern->package) && (!below.size || str_skip(&below, "/"))))
        return false;
    return (pattern->recursive || !below.size) &&
           (!pattern->name || str_is(label.name, pattern->name));
}

bool target_pattern_covers(const TargetPattern *pattern, const TargetPattern *other) {
    Label label = {str(other->repository), str(other->package),
                   str(other->name ? other->name : "")};
    return (pattern->recursive || !other->recursive) && target_pattern_matches(pattern, label);
}

bool target_patterns_cover(const Strings *built, const char *built_here, const Strings *wanted,
                           const char *wanted_here) {
    bool same = built->count == wanted->count && strcmp(built_here, wanted_here) == 0;
    for (size_t i = 0; same && i < built->count; i++)
        same = strcmp(built->items[i], wanted->items[i]) == 0;
    Arena scratch = {0};
    bool all = true;
    for (size_t i = 0; !same && all && i < wanted->count; i++) {
        TargetPattern target = target_pattern_parse(wanted->items[i], wanted_here, &scratch);
        bool covered = target.negative;
        vec_each (text, built) {
            TargetPattern pattern = target_pattern_parse(*text, built_here, &scratch);
            all &= !pattern.negative;
            covered |= target_pattern_covers(&pattern, &target);
        }
        all &= covered;
    }
    arena_close(&scratch);
    return all && wanted->count;
}

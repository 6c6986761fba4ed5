#include "bzwhy/bazel/target_pattern.h"

#include "bzwhy/bazel/paths.h"

// Takes "@repo//" or "//" off the front. A canonical name, "@@repo+", counts as the plain one.
static bool take_repository(Str *label, Str *repository) {
    *repository = str("");
    if (!str_starts(*label, "@"))
        return str_skip(label, "//");
    while (str_skip(label, "@"))
        continue;
    *repository = str_cut(label, '/');
    str_skip(label, "/");
    repository->size -= str_ends(*repository, "+") || str_ends(*repository, "~");
    return true;
}

TargetPattern target_pattern_parse(const char *text, const char *here, Arena *arena) {
    TargetPattern pattern = {.text = text};
    Str rest = str(text);
    Str repository;
    pattern.negative = str_skip(&rest, "-");
    bool absolute = take_repository(&rest, &repository);
    pattern.repository = arena_copy(arena, repository.data, repository.size);

    Str package = str_cut(&rest, ':');
    pattern.recursive = str_ends(package, "...");
    package.size -= pattern.recursive ? 3 : 0;
    package.size -= str_ends(package, "/");
    here = absolute ? "" : here;
    pattern.package =
        arena_printf(arena, "%s%s%.*s", here, *here && package.size ? "/" : "", STR_ARG(package));

    const char *slash = strrchr(pattern.package, '/');
    if (pattern.recursive || str_is_one_of(rest, "all * all-targets"))
        pattern.name = NULL;
    else if (rest.size)
        pattern.name = rest.data;
    else
        pattern.name = slash ? slash + 1 : *pattern.package ? pattern.package : pattern.repository;
    return pattern;
}

static bool skip_folder(Str *path, const char *folder) {
    return !*folder || (str_skip(path, folder) && (path->size == 0 || str_skip(path, "/")));
}

static bool matches_output(const TargetPattern *pattern, Str path) {
    path = path_short(path);
    if (str_skip(&path, "external/") != (*pattern->repository != '\0') ||
        !skip_folder(&path, pattern->repository) || !skip_folder(&path, pattern->package))
        return false;
    if (!pattern->name)
        return true;
    str_skip(&path, "_objs/");
    if (!str_starts(path, pattern->name))
        str_skip(&path, "lib");
    return str_skip(&path, pattern->name) && (path.size == 0 || strchr("/.", path.data[0]));
}

bool target_pattern_matches(const TargetPattern *pattern, const Run *run, const Spawn *spawn) {
    if (!spawn->label)
        return spawn->outputs.count &&
               matches_output(pattern, run_str(run, spawn->outputs.items[0]));
    Str name = run_str(run, spawn->label);
    Str repository;
    take_repository(&name, &repository);
    Str package = str_cut(&name, ':');
    return str_is(repository, pattern->repository) && skip_folder(&package, pattern->package) &&
           (pattern->recursive || package.size == 0) &&
           (!pattern->name || str_is(name, pattern->name));
}

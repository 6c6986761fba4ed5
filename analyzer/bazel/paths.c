#include "bzwhy/bazel/paths.h"

static bool is_output_root(Str name) {
    return str_is(name, "bin") || str_is(name, "genfiles") || str_is(name, "testlogs");
}

Str path_configuration(Str path) {
    if (!str_skip(&path, "bazel-out/"))
        return (Str){path.data, 0};
    const char *end = path.data + path.size;
    Str first = str_cut(&path, '/');
    if (first.data + first.size == end)
        return (Str){first.data, 0};
    if (str_starts(path, "bin/"))
        return first;
    // With --experimental_sibling_repository_layout a repository's name comes first.
    Str second = str_cut(&path, '/');
    bool sibling =
        !is_output_root(second) && str_contains(second, "-") && is_output_root(str_cut(&path, '/'));
    return sibling ? second : first;
}

bool configuration_is_tool(Str configuration) {
    return str_is(configuration, "host") || str_contains(configuration, "-exec");
}

Str configuration_transition(Str configuration) {
    return str_from(configuration, str_before(configuration, "-ST-").size);
}

Str configuration_mode(Str configuration) {
    while (configuration.size) {
        Str part = str_cut(&configuration, '-');
        if (str_is_one_of(part, "fastbuild opt dbg"))
            return part;
    }
    return configuration;
}

Str path_short(Str path) {
    Str configuration = path_configuration(path);
    if (configuration.size == 0)
        return path;
    Str rest = str_from(path, (size_t)(configuration.data - path.data) + configuration.size + 1);
    Str below_root = rest;
    str_cut(&below_root, '/');
    return below_root.size ? below_root : rest;
}

Str path_base(Str path) {
    size_t start = path.size;
    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return str_from(path, start);
}

Str path_object_stem(Str path) {
    if (!str_ends(path, ".o") && !str_ends(path, ".d"))
        return path;
    path.size -= strlen(".o");
    path.size -= str_ends(path, ".pic") ? strlen(".pic") : 0;
    return path;
}

Str path_directory(Str path) {
    size_t size = path.size - path_base(path).size;
    return (Str){path.data, size ? size - 1 : 0};
}

const char *path_join(Str directory, Str name, Arena *arena) {
    return arena_printf(arena, "%.*s%s%.*s", STR_ARG(directory), directory.size ? "/" : "",
                        STR_ARG(name));
}

Str path_repository(Str path) {
    path = path_short(path);
    if (str_skip(&path, "external/") || str_skip(&path, "../"))
        return str_cut(&path, '/');
    return (Str){path.data, 0};
}

Str path_test_directory(Str output, Str *part) {
    Str directory = path_directory(output), name = path_base(directory);
    bool split = str_starts_one_of(name, "shard_ run_") && str_contains(name, "_of_");
    *part = split ? name : str("");
    return split ? path_directory(directory) : directory;
}

bool path_split_runfiles(Str path, Str *tree, Str *place) {
    Str rest = path;
    if (!path_is_output(path) || !str_skip_past(&rest, ".runfiles/"))
        return false;
    *tree = (Str){path.data, path.size - rest.size - 1};
    *place = rest;
    return true;
}

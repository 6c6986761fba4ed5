#include "bzwhy/rules/spawn.h"

#include <fnmatch.h>

#include "bzwhy/bazel/paths.h"

Id spawn_main_output(const Run *run, const Spawn *spawn) {
    bool test = spawn_is_test(run, spawn);
    vec_each (output, &spawn->outputs) {
        Str path = run_str(run, *output);
        if (test ? str_ends(path, "/test.xml")
                 : !str_ends_one_of(path, ".d .dwo .gcno .jdeps .params _proto"))
            return *output;
    }
    return spawn->outputs.count ? spawn->outputs.items[0] : 0;
}

Id spawn_main_source(const Run *run, const Spawn *spawn) {
    // It comes near the end of a command of hundreds of arguments.
    for (uint32_t i = spawn->args.count; i-- > 2;) {
        Str option = run_str(run, spawn->args.items[i - 1]);
        if (!str_is(option, "-c") && !str_is(option, "/c"))
            continue;
        Str source = run_str(run, spawn->args.items[i]);
        bool is_file = !str_contains(source, " ") && !str_starts(source, "-") &&
                       str_contains(path_base(source), ".");
        return is_file ? spawn->args.items[i] : 0;
    }
    return 0;
}

Str spawn_configuration(const Run *run, const Spawn *spawn) {
    return path_configuration(run_str(run, spawn->outputs.count ? spawn->outputs.items[0] : 0));
}

bool spawn_builds_tool(const Run *run, const Spawn *spawn) {
    return configuration_is_tool(spawn_configuration(run, spawn));
}

bool spawn_is_test(const Run *run, const Spawn *spawn) {
    return str_is(run_str(run, spawn->mnemonic), "TestRunner");
}

bool spawn_is_test_report(const Run *run, const Spawn *spawn) {
    return spawn_is_test(run, spawn) && spawn->args.count > 0 &&
           str_ends_one_of(run_str(run, spawn->args.items[0]), "/generate-xml.sh /xml.exe");
}

// Bazel 6 writes the main repository as "@", and later versions sometimes as "@@".
static Str plain_label(Str label) {
    Str rest = label;
    while (str_skip(&rest, "@"))
        continue;
    return str_starts(rest, "//") ? rest : label;
}

Str spawn_owner(const Run *run, const Spawn *spawn) {
    if (spawn->label)
        return plain_label(run_str(run, spawn->label));
    Str output = path_short(run_str(run, spawn_main_output(run, spawn)));
    return spawn_is_test(run, spawn) ? path_directory(output) : output;
}

Str spawn_subject(const Run *run, const Spawn *spawn) {
    Id source = spawn_main_source(run, spawn);
    return path_short(run_str(run, source ? source : spawn_main_output(run, spawn)));
}

typedef struct {
    Str repository, package, name;
} Label;

static Label parse_label(Str text) {
    Label label;
    while (str_skip(&text, "@"))
        continue;
    label.repository = str_cut(&text, '/');
    str_skip(&text, "/");
    label.package = str_cut(&text, ':');
    label.name = text.size ? text : path_base(label.package);
    return label;
}

// Logs before Bazel 6 have no labels, but outputs are mostly named after their target.
static Label guess_label(const Run *run, const Spawn *spawn) {
    Str path = spawn_owner(run, spawn);
    Label label = {.repository = path_repository(path)};
    if (label.repository.size && path.size > strlen("external/") + label.repository.size)
        path = str_from(path, strlen("external/") + label.repository.size + 1);
    const char *objects = memmem(path.data, path.size, "_objs/", strlen("_objs/"));
    if (objects) {
        Str rest = str_from(path, (size_t)(objects - path.data) + strlen("_objs/"));
        path.size = (size_t)(rest.data - path.data) - 1;
        label.name = str_cut(&rest, '/');
    } else {
        Str base = path_base(path);
        if (str_ends_one_of(base, ".a .so .jar"))
            str_skip(&base, "lib");
        label.name = str_cut(&base, '.');
    }
    label.package = path_directory(path);
    return label;
}

static bool is_within(Str path, Str directory) {
    return directory.size == 0 || str_equal(path, directory) ||
           (path.size > directory.size && path.data[directory.size] == '/' &&
            str_equal((Str){path.data, directory.size}, directory));
}

static bool label_matches(Label label, Label pattern) {
    // Bzlmod's canonical names add to the name that users write: zlib+, zlib~1.3.
    Str plain = {label.repository.data, strcspn(label.repository.data, "+~/")};
    if (!str_equal(label.repository, pattern.repository) &&
        !(label.repository.size && str_equal(plain, pattern.repository)))
        return false;
    if (str_is(path_base(pattern.package), "..."))
        return is_within(label.package, path_directory(pattern.package));
    return str_equal(label.package, pattern.package) &&
           (str_equal(label.name, pattern.name) || str_is_one_of(pattern.name, "all *"));
}

static bool path_matches(const Run *run, Id id, const char *pattern) {
    Str path = run_str(run, id);
    Str wanted = str(pattern);
    if (str_starts_one_of(wanted, "bazel-bin/ bazel-testlogs/"))
        str_cut(&wanted, '/');
    for (Str tail = path; tail.size; str_cut(&tail, '/'))
        if (str_equal(tail, wanted))
            return true;
    return id && fnmatch(wanted.data, path_short(path).data, 0) == 0;
}

bool spawn_matches(const Run *run, const Spawn *spawn, const char *pattern) {
    if (spawn->label && fnmatch(pattern, spawn_owner(run, spawn).data, 0) == 0)
        return true;
    if (str_starts_one_of(str(pattern), "// @")) {
        Label label =
            spawn->label ? parse_label(run_str(run, spawn->label)) : guess_label(run, spawn);
        return label_matches(label, parse_label(str(pattern)));
    }
    vec_each (output, &spawn->outputs)
        if (path_matches(run, *output, pattern))
            return true;
    return path_matches(run, spawn_main_source(run, spawn), pattern);
}

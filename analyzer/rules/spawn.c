#include "bzwhy/rules/spawn.h"

#include <fnmatch.h>

#include "bzwhy/rules/c_flags.h"

Id spawn_main_output(const Run *run, const Spawn *spawn) {
    if (spawn->outputs.count < 2)
        return spawn->outputs.count ? spawn->outputs.items[0] : 0;
    bool test = spawn_is_test(run, spawn);
    const char *side_outputs = rules_list(SIDE_OUTPUTS);
    vec_each (output, &spawn->outputs) {
        Str path = run_str(run, *output);
        if (test ? str_ends(path, "/test.xml") : !str_ends_one_of(path, side_outputs))
            return *output;
    }
    return spawn->outputs.items[0];
}

Id spawn_main_source(const Run *run, const Spawn *spawn) {
    if (spawn->source)
        return spawn->source;
    const char *options = spawn_type(run, spawn)->source_options;
    // It comes near the end of a command of hundreds of arguments.
    for (uint32_t i = spawn->args.count; options && i-- > 2;) {
        Str option = run_str(run, spawn->args.items[i - 1]);
        if (!str_is_one_of(option, options) && !str_is_one_of(path_base(option), options))
            continue;
        Str source = run_str(run, spawn->args.items[i]);
        bool is_file = !str_starts(source, "-") && str_contains(path_base(source), ".") &&
                       (!str_contains(source, " ") || c_file_is_code(source));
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

Str spawns_directory(const Run *run) {
    vec_each (spawn, &run->spawns)
        if (!spawn_builds_tool(run, spawn))
            return configuration_without_transition(spawn_configuration(run, spawn));
    return str("");
}

Str spawns_mode(const Run *run) {
    return configuration_mode(spawns_directory(run));
}

bool message_is_for_tool(Str message) {
    return str_ends_one_of(message, "tool] host]");
}

bool spawn_compiles_c(const Run *run, const Spawn *spawn) {
    const ActionType *type = spawn_type(run, spawn);
    return type->role == ROLE_COMPILE && (type->traits & ACTION_C_FAMILY);
}

bool spawn_is_test(const Run *run, const Spawn *spawn) {
    return spawn_type(run, spawn)->role == ROLE_TEST;
}

Audience spawn_audience(const Run *run, const Spawn *spawn) {
    if (spawn_builds_tool(run, spawn))
        return AUDIENCE_TOOL;
    return spawn_is_test(run, spawn) ? AUDIENCE_TEST : AUDIENCE_TARGET;
}

bool spawn_maps_paths(const Run *run, const Spawn *spawn) {
    // The first output path decides, as a command maps all or none.
    vec_each (argument, &spawn->args) {
        const char *path = strstr(run_text(run, *argument), "bazel-out/");
        if (path && argument > spawn->args.items)
            return str_starts(str(path), MAPPED_DIRECTORY "/");
    }
    return false;
}

bool spawn_same_command(const Spawn *a, const Spawn *b) {
    return a->args.count == b->args.count && pairs_equal(a->env, b->env) &&
           (!a->args.count || !memcmp(a->args.items, b->args.items, a->args.count * sizeof(Id)));
}

bool spawn_is_test_report(const Run *run, const Spawn *spawn) {
    return spawn_is_test(run, spawn) && spawn->args.count > 0 &&
           str_ends_one_of(run_str(run, spawn->args.items[0]), "/generate-xml.sh /xml.exe");
}

static Str without_ending(Str name, const char *endings) {
    for (Str rest = str(endings); rest.size;) {
        Str ending = str_cut(&rest, ' ');
        if (name.size > ending.size && str_equal(str_from(name, name.size - ending.size), ending))
            return (Str){name.data, name.size - ending.size};
    }
    return name;
}

Str spawn_owner(const Run *run, const Spawn *spawn) {
    if (spawn->label)
        return without_ending(label_plain(run_str(run, spawn->label)), rules_list(HIDDEN_TARGETS));
    Str output = path_short(run_str(run, spawn_main_output(run, spawn)));
    return spawn_is_test(run, spawn) ? path_directory(output) : output;
}

Label spawn_label(const Run *run, const Spawn *spawn) {
    if (spawn->label)
        return label_parse(spawn_owner(run, spawn));
    // Outputs are mostly named after their target.
    Str path = spawn_owner(run, spawn);
    Label label = {.repository = path_repository(path)};
    if (label.repository.size && path.size > strlen("external/") + label.repository.size)
        path = str_from(path, strlen("external/") + label.repository.size + 1);
    Str rest = path;
    if (str_skip_past(&rest, "_objs/")) {
        path.size -= rest.size + 1;
        label.name = str_cut(&rest, '/');
    } else {
        Str base = path_base(path);
        if (str_ends_one_of(base, ".a .lo .so .jar"))
            str_skip(&base, "lib");
        label.name = str_cut(&base, '.');
    }
    label.package = path_directory(path);
    return label;
}

Str spawn_subject(const Run *run, const Spawn *spawn) {
    Id source = spawn_main_source(run, spawn);
    Str path = path_short(run_str(run, source ? source : spawn_main_output(run, spawn)));
    // A test and the step that reports on it both list test.xml.
    bool runs_test = spawn_is_test(run, spawn) && !spawn_is_test_report(run, spawn);
    return runs_test && str_contains(path, "/") ? path_directory(path) : path;
}

SpawnFilter spawn_filter_parse(const char *text, Arena *arena) {
    SpawnFilter filter = {.text = text};
    if (label_is_absolute(str(text)))
        filter.pattern = target_pattern_parse(text, "", arena);
    return filter;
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

// A file that a rule declares is a target too, such as //app:app_deploy.jar.
static bool writes_target(const Run *run, const Spawn *spawn, const TargetPattern *pattern) {
    Label label = spawn_label(run, spawn);
    vec_each (output, &spawn->outputs) {
        Str path = run_str(run, *output);
        if (!pattern->name || !str_ends(path, pattern->name) || spawn_is_test(run, spawn))
            continue;
        path.size -= strlen(pattern->name);
        label.name = str(pattern->name);
        if (str_ends(path, "/") && target_pattern_matches(pattern, label))
            return true;
    }
    return false;
}

bool spawn_is_requested(const Run *run, const Spawn *spawn, const TargetPattern *pattern) {
    if (str_ends_one_of(run_str(run, spawn->label), rules_list(HIDDEN_TARGETS)))
        return writes_target(run, spawn, pattern);
    return target_pattern_matches(pattern, spawn_label(run, spawn));
}

bool spawn_matches_by_aspect(const Run *run, const Spawn *spawn, const SpawnFilter *filter) {
    if (!filter->pattern.package || !filter->pattern.name)
        return false;
    Str name = str(filter->pattern.name), stem = without_ending(name, rules_list(ASPECT_TARGETS));
    Label label = spawn_label(run, spawn);
    bool named = stem.size < name.size &&
                 str_equal(without_ending(stem, "_proto"), without_ending(label.name, "_proto"));
    label.name = name;
    return named && target_pattern_matches(&filter->pattern, label);
}

bool spawn_matches(const Run *run, const Spawn *spawn, const SpawnFilter *filter) {
    if (spawn->label && fnmatch(filter->text, label_plain(run_str(run, spawn->label)).data, 0) == 0)
        return true;
    if (filter->pattern.package)
        return target_pattern_matches(&filter->pattern, spawn_label(run, spawn)) ||
               writes_target(run, spawn, &filter->pattern);
    vec_each (output, &spawn->outputs)
        if (path_matches(run, *output, filter->text))
            return true;
    return path_matches(run, spawn_main_source(run, spawn), filter->text);
}

#include "project_file.h"

#include <ctype.h>

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/target_pattern.h"

enum { FIRST_VERSION = 900, FILE_LIMIT = 1 << 20, DEPTH_LIMIT = 32 };

// A string or a name, or the members of a list, a dict or a call.
typedef struct Value {
    const char *key; // in a dict or call; else empty
    const char *text;
    VEC(struct Value) members;
} Value;

static void skip_blanks(Str *source) {
    while (str_starts(*source = str_trim(*source), "#"))
        str_cut(source, '\n');
}

static const char *take_string(Str *source, Arena *arena) {
    char quote = source->data[0];
    Text text = {0};
    size_t at = 1;
    for (; at < source->size && source->data[at] != quote; at++) {
        at += source->data[at] == '\\' && at + 1 < source->size;
        text_add_char(&text, source->data[at]);
    }
    *source = str_from(*source, at < source->size ? at + 1 : at);
    return text_finish(&text, arena);
}

static const char *take_name(Str *source, Arena *arena) {
    size_t size = 1;
    while (size < source->size &&
           (isalnum((unsigned char)source->data[size]) || source->data[size] == '_'))
        size++;
    const char *name = arena_copy(arena, source->data, size);
    *source = str_from(*source, size);
    return name;
}

// Up to a closing bracket or the end. The name before a call is a member of its own.
static Value take_members(Str *source, int depth, Arena *arena) {
    Value list = {.key = "", .text = ""};
    const char *key = "";
    for (skip_blanks(source); source->size && depth < DEPTH_LIMIT; skip_blanks(source)) {
        char first = source->data[0];
        Value value = {0};
        if (str_skip(source, ",")) {
            key = "";
            continue;
        }
        if (str_skip(source, "]") || str_skip(source, "}") || str_skip(source, ")"))
            break;
        if (str_skip(source, "[") || str_skip(source, "{") || str_skip(source, "("))
            value = take_members(source, depth + 1, arena);
        else
            value.text = (first == '"' || first == '\'' ? take_string : take_name)(source, arena);
        skip_blanks(source);
        value.key = key;
        if (str_skip(source, "=") || str_skip(source, ":"))
            key = value.text;
        else
            arena_push(arena, &list.members, value);
    }
    return list;
}

// The last with that key: of `name(arguments)`, the arguments.
static Value member(Value value, const char *key) {
    Value found = {.key = "", .text = ""};
    vec_each (each, &value.members)
        if (strcmp(each->key, key) == 0)
            found = *each;
    return found;
}

static bool covers(Value unit, const TargetPattern *target, Arena *arena) {
    Value patterns = member(unit, "target_patterns");
    bool covered = patterns.members.count == 0;
    vec_each (text, &patterns.members) {
        TargetPattern pattern = target_pattern_parse(text->text, "", arena);
        if (target_pattern_covers(&pattern, target))
            covered = !pattern.negative;
    }
    return covered;
}

// A project is a dict of named configs, or a struct that lists buildable units.
static Value choose_flags(Value project, const char *wanted, const TargetPattern *target,
                          Arena *arena) {
    Value units = member(project, "buildable_units");
    vec_each (unit, &units.members)
        if (wanted ? strcmp(member(*unit, "name").text, wanted) == 0
                   : strcmp(member(*unit, "is_default").text, "True") == 0 &&
                         covers(*unit, target, arena))
            return member(*unit, "flags");
    return member(member(project, "configs"),
                  wanted ? wanted : member(project, "default_config").text);
}

static const char *read_nearest(const char *workspace, const char *package, Text *contents,
                                Arena *arena) {
    for (Str folder = str(package);; folder = path_directory(folder)) {
        const char *path =
            arena_printf(arena, "%s/%s", workspace, path_join(folder, str("PROJECT.scl"), arena));
        if (files_read_plain(path, FILE_LIMIT, contents))
            return path;
        if (!folder.size)
            return NULL;
    }
}

RcLine project_file_flags(const Surroundings *surroundings, const Options *options,
                          const Strings *targets, Arena *arena) {
    RcLine line = {.section = "build"};
    if (surroundings->version < FIRST_VERSION || !surroundings->workspace ||
        !option_is_on(options_find(options, "enforce_project_configs"), true))
        return line;
    const char *wanted = option_value(options_find(options, "scl_config"));
    const char *here = target_pattern_here(surroundings->directory, surroundings->workspace);
    // Bazel refuses targets whose projects disagree, so the first to have one speaks for all.
    for (size_t i = 0; i < targets->count && !line.path; i++) {
        TargetPattern target = target_pattern_parse(targets->items[i], here, arena);
        Text contents = {0};
        if (!target.negative && !*target.repository)
            line.path = read_nearest(surroundings->workspace, target.package, &contents, arena);
        Str source = text_str(&contents);
        Value project = member(take_members(&source, 0, arena), "project");
        Value flags = choose_flags(project, wanted && *wanted ? wanted : NULL, &target, arena);
        vec_each (flag, &flags.members)
            if (flag->text[0] == '-')
                arena_push(arena, &line.words, flag->text);
        text_close(&contents);
    }
    return line;
}

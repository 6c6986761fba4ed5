#include "bzwhy/bazel/build_file.h"

#include <fnmatch.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/text.h"
#include "bzwhy/bazel/starlark.h"
#include "bzwhy/bazel/target_pattern.h"

static const char *const PACKAGE_NAMES[BUILD_FILE_NAMES] = {"BUILD.bazel", "BUILD"};

void build_file_path(Str package, size_t name, Text *path) {
    text_truncate(path, 0);
    text_add(path, package);
    text_add(path, str(package.size ? "/" : ""));
    text_add(path, str(PACKAGE_NAMES[name]));
}

BuildFileKind build_file_kind(Str path) {
    for (size_t i = 0; i < BUILD_FILE_NAMES; i++)
        if (str_is(path_base(path), PACKAGE_NAMES[i]))
            return BUILD_FILE_PACKAGE;
    if (str_ends_one_of(path, ".bzl .scl"))
        return BUILD_FILE_EXTENSION;
    bool is_module =
        str_is_one_of(path, "MODULE.bazel REPO.bazel WORKSPACE WORKSPACE.bazel WORKSPACE.bzlmod") ||
        str_ends(path, ".MODULE.bazel");
    return is_module ? BUILD_FILE_MODULE : BUILD_FILE_NONE;
}

// Of what stands between two literals: each line without its comment, unless that leaves none.
static uint64_t hash_code(uint64_t hash, Str code) {
    while (code.size) {
        Str line = str_cut(&code, '\n');
        line = str_cut(&line, '#');
        Str words = str_trim(line);
        if (words.size)
            hash = hash_pair(hash,
                             hash_bytes(line.data, (size_t)(words.data - line.data) + words.size));
    }
    return hash;
}

// Rather than a part of one, as in `name = "test_" + each`.
static bool is_whole_name(const Literal *literal, Str before, Str after) {
    before.size--;
    return str_is(literal->keyword, "name") && str_ends(str_trim(before), "=") &&
           str_starts_one_of(str_trim(str_from(after, 1)), ", )");
}

BuildFileWords build_file_words(Str source, Arena *arena) {
    BuildFileWords words = {0};
    Statements statements = starlark_scan(source, arena);
    vec_each (statement, &statements) {
        vec_each (literal, &statement->literals) {
            Str text = literal->text, before = {source.data, (size_t)(text.data - source.data)};
            source = str_from(source, before.size + text.size);
            words.hash = hash_pair(hash_code(words.hash, before), hash_str(text));
            arena_push(arena, &words.strings, arena_str(arena, text));
            if (is_whole_name(literal, before, source))
                arena_push(arena, &words.names, *vec_last(&words.strings));
        }
    }
    words.hash = hash_code(words.hash, source) | 1;
    return words;
}

const char *build_file_reference(const char *string, Str package, Arena *arena) {
    Str text = label_plain(str(string));
    bool is_extension = build_file_kind(text) == BUILD_FILE_EXTENSION;
    if (str_skip(&text, "//"))
        package = str_cut(&text, ':');
    else if (!is_extension || str_starts(text, "@"))
        return NULL;
    str_skip(&text, ":");
    if (!is_extension)
        return arena_str(arena, package);
    return path_join(package, text, arena);
}

// With a ** in it, any * is let cross folders, which matches a little too much.
bool build_file_glob_matches(const char *pattern, const char *path) {
    Text plain = {0};
    for (Str rest = str(pattern); rest.size;) {
        bool is_any = str_skip(&rest, "**/");
        text_add_char(&plain, is_any ? '*' : *rest.data);
        rest = str_from(rest, !is_any);
    }
    bool matches =
        fnmatch(text_str(&plain).data, path, strstr(pattern, "**") ? 0 : FNM_PATHNAME) == 0;
    text_close(&plain);
    return matches;
}

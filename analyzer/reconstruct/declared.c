#include "declared.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/build_file.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/rules/file_roles.h"

// Beyond these, an action is explained without its declaration.
enum { MOST_FILES = 2000, LARGEST_FILE = 1 << 20, MOST_STATEMENTS = 2000 };

static Statements read_statements(BuildFiles *files, const char *path) {
    uint64_t key = hash_str(str(path));
    if (!map_get(&files->file_by_path, key) && files->files.count < MOST_FILES) {
        const char *whole = arena_printf(&files->arena, "%s/%s", files->workspace, path);
        Statements found =
            starlark_scan(files_contents(whole, LARGEST_FILE, &files->arena), &files->arena);
        found.count = found.count < MOST_STATEMENTS ? found.count : MOST_STATEMENTS;
        vec_push(&files->files, found);
        *map_slot(&files->file_by_path, key) = (uint32_t)files->files.count;
    }
    uint32_t known = map_get(&files->file_by_path, key);
    return known ? files->files.items[known - 1] : (Statements){0};
}

static Statements read_package(BuildFiles *files, Str package) {
    Text path = {0};
    Statements found = {0};
    for (size_t i = 0; i < BUILD_FILE_NAMES && !found.count; i++) {
        build_file_path(package, i, &path);
        found = read_statements(files, arena_strdup(&files->arena, path.data));
    }
    text_close(&path);
    return found;
}

// An output is listed in `outs`, or is named after its target.
static const Statement *find_call(Statements statements, Str name, Str output) {
    Str library = file_library_name(output);
    vec_each (statement, &statements) {
        Str own = statement_argument(statement, "name");
        if (name.size ? str_equal(own, name)
                      : own.size && (str_equal(own, file_stem(output)) || str_equal(own, library)))
            return statement;
        for (size_t i = 0; !name.size && i < statement->literals.count; i++)
            if (str_starts(statement->literals.items[i].keyword, "out") &&
                str_equal(statement->literals.items[i].text, path_base(output)))
                return statement;
    }
    return NULL;
}

static void add_quoted(Declared *declared, const Statement *statement, Arena *arena) {
    vec_each (literal, &statement->literals) {
        Str text = label_plain(literal->text);
        Label label = label_parse(text);
        declared->is_stamped |= str_contains(text, STABLE_STATUS);
        if (str_starts_one_of(literal->keyword, "name out visibility exclude") ||
            str_contains(text, " "))
            continue;
        if (!label_is_absolute(text)) {
            str_skip(&text, ":");
            label = (Label){str(""), declared->package, text};
        }
        arena_push(arena, &declared->quoted,
                   label.repository.size ? arena_printf(arena, "@%.*s", STR_ARG(label.repository))
                                         : path_join(label.package, label.name, arena));
    }
}

static const char *find_extension(Statements statements, Str rule, Str package, Arena *arena) {
    vec_each (statement, &statements) {
        Str file = statement->literals.items->text;
        if (str_is(statement->callee, "load") && statement_quotes(statement, rule))
            return build_file_reference(arena_str(arena, file), package, arena);
    }
    return NULL;
}

Str work_subject(const Run *run, const Spawn *spawn) {
    Str output = run_str(run, spawn->outputs.items[0]);
    return path_short(path_is_output(output) ? output : message_subject(output));
}

Str work_package(const Run *run, const Spawn *spawn) {
    Label label = label_parse(run_str(run, spawn->label));
    return spawn->label && !label.repository.size ? label.package
                                                  : output_package(work_subject(run, spawn));
}

Declared declared_find(BuildFiles *files, const Run *run, const Spawn *spawn) {
    Declared declared = {.package = work_package(run, spawn)};
    if (!files->workspace || str_starts(declared.package, "external/"))
        return declared;
    Statements statements = read_package(files, declared.package);
    const Statement *call = find_call(statements, label_parse(run_str(run, spawn->label)).name,
                                      work_subject(run, spawn));
    if (!call)
        return declared;
    add_quoted(&declared, call, &files->arena);
    declared.extension = find_extension(statements, call->callee, declared.package, &files->arena);
    statements = declared.extension ? read_statements(files, declared.extension) : (Statements){0};
    vec_each (definition, &statements)
        if (str_equal(definition->assigned, call->callee))
            add_quoted(&declared, definition, &files->arena);
    return declared;
}

void build_files_close(BuildFiles *files) {
    map_close(&files->file_by_path);
    vec_close(&files->files);
    arena_close(&files->arena);
}

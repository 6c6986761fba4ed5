#include "bzwhy/bazel/declarations.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/pins.h"
#include "bzwhy/bazel/repository_name.h"
#include "bzwhy/bazel/target_pattern.h"

enum { MOST_FILES = 512, LARGEST_FILE = 4 << 20 };

static const char *const WORKSPACE_FILES[] = {"WORKSPACE.bzlmod", "WORKSPACE.bazel", "WORKSPACE"};

typedef struct {
    Declarations *declarations;
    DeclaringFiles found;
    Map seen;
} Walk;

void declarations_close(Declarations *declarations) {
    vec_close(&declarations->files);
    map_close(&declarations->file_by_name);
    arena_close(&declarations->arena);
}

const char *declarations_path(Declarations *declarations, const char *name) {
    const char *root = name[0] == '@' ? strstr(name, "//") : NULL;
    if (root)
        return arena_printf(&declarations->arena, "%s/external/%.*s%s", declarations->output_base,
                            (int)(root - name - 1), name + 1, root + 1);
    return name[0] == '/'
               ? name
               : arena_printf(&declarations->arena, "%s/%s", declarations->workspace, name);
}

static bool is_module_file(const char *name) {
    return str_ends(str(name), "MODULE.bazel");
}

static DeclaringFile *read_file(Declarations *declarations, const char *name) {
    Arena *arena = &declarations->arena;
    const char *path = declarations_path(declarations, name);
    DeclaringFile file = {arena_strdup(arena, name), files_plain_modified(path), str(""), {0}};
    if (!file.modified_millis)
        return NULL;
    bool is_starlark = str_ends(str(name), ".bzl") || is_module_file(name) ||
                       str_starts(path_base(str(name)), "WORKSPACE");
    if (is_starlark || pins_can_read(name))
        file.text = files_contents(path, LARGEST_FILE, arena);
    if (is_starlark)
        file.statements = starlark_scan(file.text, arena);
    return arena_copy(arena, &file, sizeof file);
}

const DeclaringFile *declarations_file(Declarations *declarations, const char *name) {
    uint32_t *slot = map_slot(&declarations->file_by_name, hash_str(str(name)));
    if (!*slot) {
        vec_push(&declarations->files, read_file(declarations, name));
        *slot = (uint32_t)declarations->files.count;
    }
    return declarations->files.items[*slot - 1];
}

static const DeclaringFile *find_in(Declarations *declarations, Str repository, const char *suffix,
                                    Str path) {
    Text name = {0};
    if (repository.size)
        text_printf(&name, "@%.*s%s//", STR_ARG(repository), suffix);
    text_add(&name, path);
    const DeclaringFile *file = declarations_file(declarations, text_str(&name).data);
    text_close(&name);
    return file;
}

// A module is nearly always known by its own name, to which Bazel adds one character.
static const DeclaringFile *find_in_module(Declarations *declarations, Str module, Str path) {
    static const char *const suffixes[] = {"+", "~", ""};
    const DeclaringFile *file = NULL;
    for (size_t i = 0; !file && i < COUNT_OF(suffixes); i++)
        file = find_in(declarations, module, suffixes[i], path);
    return file;
}

const DeclaringFile *declarations_module_file(Declarations *declarations, Str module) {
    return find_in_module(declarations, module, str("MODULE.bazel"));
}

// NULL for a string that is not the label of a file.
static const DeclaringFile *resolve(Declarations *declarations, const DeclaringFile *from,
                                    Str label) {
    Str here = str(from->name), own = str("");
    if (str_skip(&here, "@")) {
        own = str_cut(&here, '/');
        str_skip(&here, "/");
    }
    Str repository = own, package = path_directory(here);
    bool absolute = str_starts(label, "@");
    label = label_bare(label);
    if (absolute)
        repository = str_cut(&label, '/');
    if (str_skip(&label, absolute ? "/" : "//"))
        package = str_cut(&label, ':');
    else if (absolute || !str_skip(&label, ":"))
        return NULL;
    if (!label.size || str_contains(label, "..") || str_contains(package, "..") ||
        str_starts(package.size ? package : label, "/"))
        return NULL;
    Text path = {0};
    text_printf(&path, "%.*s%s%.*s", STR_ARG(package), package.size ? "/" : "", STR_ARG(label));
    const DeclaringFile *file = absolute ? find_in_module(declarations, repository, text_str(&path))
                                         : find_in(declarations, own, "", text_str(&path));
    text_close(&path);
    return file;
}

static void add(Walk *walk, const DeclaringFile *file) {
    if (file && walk->found.count < MOST_FILES && !(*map_slot(&walk->seen, (uintptr_t)file))++)
        arena_push(&walk->declarations->arena, &walk->found, file);
}

static void add_labels(Walk *walk, const DeclaringFile *file, const Statement *statement) {
    vec_each (literal, &statement->literals)
        add(walk, resolve(walk->declarations, file, literal->text));
}

bool declaring_file_quotes(const DeclaringFile *file, Str text) {
    vec_each (statement, &file->statements)
        if (statement_quotes(statement, text))
            return true;
    return false;
}

static bool declares(const Statement *statement, RepositoryName name) {
    return str_equal(statement_argument(statement, name.extension.size ? "name" : "module_name"),
                     name.name);
}

// A module file declares many repositories. One's own statements are its override, or its rule's
// call, or the tags of its extension, with the statement that names the rule or extension.
static void add_own_labels(Walk *walk, const DeclaringFile *file, RepositoryName name) {
    Map proxies = {0};
    vec_each (statement, &file->statements) {
        if (str_is(statement->callee, "use_extension") &&
            statement_quotes(statement, name.extension))
            *map_slot(&proxies, hash_str(statement->assigned)) = true;
        else if (declares(statement, name))
            *map_slot(&proxies, hash_str(statement->callee)) = true;
    }
    vec_each (statement, &file->statements) {
        Str tag = statement->callee, proxy = str_cut(&tag, '.');
        Str owner = tag.size ? proxy : statement->assigned;
        if (declares(statement, name) || str_is(statement->callee, "include") ||
            (owner.size && map_get(&proxies, hash_str(owner))))
            add_labels(walk, file, statement);
    }
    map_close(&proxies);
}

static void add_roots(Walk *walk, bool module, bool workspace) {
    if (module)
        add(walk, declarations_file(walk->declarations, "MODULE.bazel"));
    for (size_t i = 0; workspace && i < COUNT_OF(WORKSPACE_FILES); i++)
        add(walk, declarations_file(walk->declarations, WORKSPACE_FILES[i]));
}

DeclaringFiles declarations_of_root(Declarations *declarations) {
    Walk walk = {.declarations = declarations};
    add_roots(&walk, true, true);
    for (size_t i = 0; i < walk.found.count; i++) {
        const DeclaringFile *file = walk.found.items[i];
        if (file->name[0] != '@' && !str_ends(str(file->name), ".bzl"))
            vec_each (statement, &file->statements)
                add_labels(&walk, file, statement);
    }
    map_close(&walk.seen);
    return walk.found;
}

DeclaringFiles declarations_of(Declarations *declarations, const char *repository) {
    Walk walk = {.declarations = declarations};
    RepositoryName name = repository_name_parse(str(repository ? repository : ""));
    bool of_module = name.module.size || name.extension.size;
    add_roots(&walk, of_module || !repository, !of_module);
    if (name.module.size && name.extension.size)
        add(&walk, declarations_module_file(declarations, name.module));
    for (size_t i = 0; i < walk.found.count; i++) {
        const DeclaringFile *file = walk.found.items[i];
        if (repository && is_module_file(file->name))
            add_own_labels(&walk, file, name);
        else
            vec_each (statement, &file->statements)
                add_labels(&walk, file, statement);
    }
    map_close(&walk.seen);
    return walk.found;
}

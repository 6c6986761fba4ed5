#include "bzwhy/bazel/pins.h"

#include <ctype.h>

#include "bzwhy/base/text.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/repository_name.h"

static bool is_go_mod(const char *name) {
    return str_is(path_base(str(name)), "go.mod");
}

static bool is_requirements(const char *name) {
    return str_ends_one_of(str(name), ".txt .lock .in") && str_contains(str(name), "requirements");
}

bool pins_can_read(const char *name) {
    return is_go_mod(name) || is_requirements(name);
}

static Str take_while(Str *text, const char *punctuation) {
    *text = str_trim(*text);
    size_t size = 0;
    while (size < text->size && (isalnum((unsigned char)text->data[size]) ||
                                 (text->data[size] && strchr(punctuation, text->data[size]))))
        size++;
    Str taken = {text->data, size};
    *text = str_from(*text, size);
    return taken;
}

static void add(const DeclaringFile *file, PinKind kind, Str name, Str version, Pins *pins,
                Arena *arena) {
    if (name.size && version.size)
        arena_push(arena, pins,
                   (Pin){kind, arena_str(arena, name), arena_str(arena, version), file->name});
}

// "require example.com/a v1.2.0", or the same without the first word inside "require (…)".
static void add_go_modules(const DeclaringFile *file, Pins *pins, Arena *arena) {
    bool in_block = false;
    for (Str rest = file->text; rest.size;) {
        Str line = str_trim(str_cut(&rest, '\n'));
        bool required = str_skip(&line, "require ") || in_block;
        in_block = required && (in_block ? !str_starts(line, ")") : str_contains(line, "("));
        Str name = take_while(&line, "./-_~"), version = take_while(&line, ".-+");
        if (required && str_starts(version, "v") && !str_starts(name, "//"))
            add(file, PIN_GO, name, version, pins, arena);
    }
}

// "requests[socks]==2.31.0 \"
static void add_requirements(const DeclaringFile *file, Pins *pins, Arena *arena) {
    for (Str rest = file->text; rest.size;) {
        Str line = str_cut(&rest, '\n'), name = take_while(&line, ".-_");
        if (str_starts(line, "["))
            str_cut(&line, ']');
        line = str_trim(line);
        if (str_skip(&line, "=="))
            add(file, PIN_PIP, name, take_while(&line, ".-+!"), pins, arena);
    }
}

void pins_add(const DeclaringFile *file, Pins *pins, Arena *arena) {
    if (is_go_mod(file->name))
        add_go_modules(file, pins, arena);
    else if (is_requirements(file->name))
        add_requirements(file, pins, arena);
    vec_each (statement, &file->statements) {
        bool is_override = str_is(statement->callee, "single_version_override");
        if (is_override || str_is(statement->callee, "bazel_dep"))
            add(file, PIN_MODULE,
                statement_argument(statement, is_override ? "module_name" : "name"),
                statement_argument(statement, "version"), pins, arena);
    }
}

const char *pins_own_version(const DeclaringFile *file, Arena *arena) {
    for (size_t i = 0; file && i < file->statements.count; i++) {
        const Statement *statement = &file->statements.items[i];
        Str version = statement_argument(statement, "version");
        // A release's archive often holds a stand-in, which only the registry replaces.
        if (str_is(statement->callee, "module") && version.size && !str_is(version, "0.0.0"))
            return arena_str(arena, version);
    }
    return NULL;
}

static void add_mangled(Text *name, Str part) {
    text_add_char(name, '_');
    for (size_t i = 0; i < part.size; i++) {
        unsigned char c = (unsigned char)part.data[i];
        text_add_char(name, (char)(isalnum(c) ? tolower(c) : '_'));
    }
}

// Gazelle turns the host around: github.com/pkg/errors is com_github_pkg_errors.
static bool is_go_repository(Str path, Str repository) {
    Text name = {0};
    Str host = str_cut(&path, '/');
    for (size_t end = host.size, start; end; end = start - (start > 0)) {
        for (start = end; start && host.data[start - 1] != '.';)
            start--;
        add_mangled(&name, (Str){host.data + start, end - start});
    }
    if (path.size)
        add_mangled(&name, path);
    bool same = name.size && str_equal(str_from(text_str(&name), 1), repository);
    text_close(&name);
    return same;
}

// "pypi_six", "pypi_311_six", or with the wheel's tags "pypi_311_six_py2_none_any_8abb2f1d".
static bool is_pip_repository(Str package, Str repository) {
    Text name = {0};
    add_mangled(&name, package);
    bool same = str_ends(repository, name.data);
    text_add_char(&name, '_');
    same |= str_skip_past(&repository, name.data) &&
            str_starts_one_of(repository, "py2_ py3_ cp3 sdist_");
    text_close(&name);
    return same;
}

bool pin_names_repository(const Pin *pin, const char *repository) {
    RepositoryName name = repository_name_parse(str(repository));
    if (pin->kind == PIN_MODULE)
        return !name.extension.size && str_is(name.name, pin->name);
    return pin->kind == PIN_GO ? is_go_repository(str(pin->name), name.name)
                               : is_pip_repository(str(pin->name), name.name);
}

#include "bzwhy/bazel/marker.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/bazel/target_pattern.h"

enum { SHORTEST_HASH = 32, LARGEST_MARKER = 16 << 20 };

static const char *unescape(Str escaped, Arena *arena) {
    Text text = {0}, scratch = {0};
    for (size_t i = 0; i < escaped.size; i++) {
        char c = escaped.data[i];
        if (c == '\\' && i + 1 < escaped.size) {
            c = escaped.data[++i];
            c = (char)(c == 'n' ? '\n' : c == 's' ? ' ' : c);
        }
        text_add_char(&text, c);
    }
    Str plain = utf8_undouble(text_str(&text), &scratch);
    const char *copy = arena_str(arena, plain);
    text_close(&text);
    text_close(&scratch);
    return copy;
}

// Up to Bazel 7.0 a file is a label, "@zlib//src:z.h", and since then "@@zlib+//src/z.h".
static const char *path_of(const char *name, Arena *arena) {
    const char *root = strstr(name, "//");
    if (!root || (name[0] != '@' && root != name))
        return name;
    Str repository = label_bare((Str){name, (size_t)(root - name)}), file = str(root + 2);
    Str package = str_cut(&file, ':');
    if (!repository.size && !package.size && !file.size)
        return ".";
    return arena_printf(arena, "%s%.*s%s%.*s%s%.*s", repository.size ? "@" : "",
                        STR_ARG(repository), repository.size ? "//" : "", STR_ARG(package),
                        package.size && file.size ? "/" : "", STR_ARG(file));
}

static bool parse_input(Str line, MarkerInput *input, Arena *arena) {
    static const struct {
        const char *prefix;
        Trigger kind;
    } kinds[] = {
        {"ENV:", TRIGGER_VARIABLE},         {"FILE:", TRIGGER_FILE},
        {"DIRENTS:", TRIGGER_DIRECTORY},    {"DIRTREE:", TRIGGER_DIRECTORY},
        {"REPO_MAPPING:", TRIGGER_MAPPING},
    };
    for (size_t i = 0; i < COUNT_OF(kinds) && memchr(line.data, ' ', line.size); i++) {
        if (!str_skip(&line, kinds[i].prefix))
            continue;
        Str key = str_cut(&line, ' ');
        // A mapping is "SOURCE_REPOSITORY,NAME".
        if (kinds[i].kind == TRIGGER_MAPPING)
            str_cut(&key, ',');
        const char *name = unescape(key, arena);
        bool is_path = kinds[i].kind == TRIGGER_FILE || kinds[i].kind == TRIGGER_DIRECTORY;
        *input = (MarkerInput){kinds[i].kind, is_path ? path_of(name, arena) : name,
                               str_is(line, "\\0") ? NULL : unescape(line, arena)};
        return *name != '\0';
    }
    return false;
}

bool marker_parse(Str text, Marker *marker, Arena *arena) {
    Str hash = str_cut(&text, '\n');
    *marker = (Marker){.rule = hash_str(hash)};
    for (size_t i = 0; i < hash.size; i++)
        if (!isxdigit((unsigned char)hash.data[i]))
            return false;
    while (hash.size >= SHORTEST_HASH && text.size) {
        Str line = str_cut(&text, '\n');
        MarkerInput input;
        // Bazel 6 writes the lines in any order.
        if (parse_input(line, &input, arena))
            arena_push(arena, &marker->inputs, input);
        else
            marker->rule += hash_str(line);
    }
    return hash.size >= SHORTEST_HASH;
}

bool marker_read(const MarkerFile *file, Marker *marker, Arena *arena) {
    Text text = {0};
    bool ok = files_read_plain(file->path, LARGEST_MARKER, &text) &&
              marker_parse(text_str(&text), marker, arena);
    text_close(&text);
    return ok;
}

// A link into the contents cache is made anew by each fetch.
static MarkerFile locate(const char *external, const char *name, Arena *arena) {
    const char *directory = arena_printf(arena, "%s/%s", external, name);
    char target[PATH_MAX];
    ssize_t size = readlink(directory, target, sizeof target);
    MarkerFile file = {name, arena_printf(arena, "%s/@%s.marker", external, name), 0, size > 0};
    file.written_millis = files_modified(file.path);
    if (file.written_millis || !file.linked)
        return file;
    file.path = arena_printf(arena, "%.*s.recorded_inputs", (int)size, target);
    file.written_millis = files_modified(file.path) ? files_modified(directory) : 0;
    return file;
}

MarkerFiles markers_list(const char *output_base, Arena *arena) {
    const char *external = arena_printf(arena, "%s/external", output_base);
    MarkerFiles files = {0};
    Strings names = {0};
    Error ignored;
    files_list(external, arena, &names, &ignored);
    vec_each (name, &names) {
        if (**name == '@')
            continue;
        MarkerFile file = locate(external, *name, arena);
        if (file.written_millis)
            arena_push(arena, &files, file);
    }
    vec_close(&names);
    return files;
}

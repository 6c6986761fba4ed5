#include "bzwhy/predict/definitions.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "workspace_files.h"

enum { FILE_LIMIT = 16 << 20, MOST_RETIRED = 1000 };

BuildFileWords definition_read(const char *workspace, const char *path, Arena *arena) {
    Text source = {0};
    files_read_plain(arena_printf(arena, "%s/%s", workspace, path), FILE_LIMIT, &source);
    BuildFileWords words = build_file_words(text_str(&source), arena);
    text_close(&source);
    return words;
}

static bool mark(Map *seen, const char *string) {
    return !(*map_slot(seen, hash_str(str(string))))++;
}

static void take_words(Definition *file, const BuildFileWords *words, Arena *arena) {
    Map mentioned = {0}, referred = {0};
    Strings retired = {0};
    file->references = (Strings){0};
    vec_each (string, &words->strings) {
        mark(&mentioned, *string);
        const char *reference =
            build_file_reference(*string, path_directory(str(file->path)), arena);
        if (reference && mark(&referred, reference))
            arena_push(arena, &file->references, reference);
    }
    const Strings *earlier[] = {&file->names, &file->retired};
    for (size_t i = 0; i < COUNT_OF(earlier); i++)
        vec_each (name, earlier[i])
            if (retired.count < MOST_RETIRED && mark(&mentioned, *name))
                arena_push(arena, &retired, *name);
    file->retired = retired;
    file->names = (Strings){0};
    vec_each (name, &words->names)
        arena_push(arena, &file->names, arena_strdup(arena, *name));
    file->hash = words->hash;
    map_close(&mentioned);
    map_close(&referred);
}

// Returns its index.
static uint32_t update_file(Definitions *definitions, const char *workspace, const char *path) {
    uint32_t *slot = map_slot(&definitions->by_path, hash_str(str(path)));
    if (!*slot) {
        vec_push(&definitions->files, (Definition){.path = path});
        *slot = (uint32_t)definitions->files.count;
    }
    Definition *file = &definitions->files.items[*slot - 1];
    FileState state = workspace_file_state(workspace, path);
    if (state.stamp == file->stamp)
        return *slot - 1;
    Arena scratch = {0};
    BuildFileWords words = definition_read(workspace, path, &scratch);
    if (words.hash != file->hash) {
        take_words(file, &words, &definitions->arena);
        file->since = state.changed;
    }
    file->stamp = state.stamp;
    definitions->changed = true;
    arena_close(&scratch);
    return *slot - 1;
}

void definitions_update(Definitions *definitions, const char *workspace) {
    for (uint32_t i = 0; i < definitions->files.count; i++)
        *map_slot(&definitions->by_path, hash_str(str(definitions->files.items[i].path))) = i + 1;
    Strings paths = {0};
    Indexes present = {0};
    workspace_files_list(workspace, &definitions->arena, &paths);
    vec_each (path, &paths) {
        if (build_file_kind(str(*path)))
            *indexes_at(&present, update_file(definitions, workspace, *path)) = true;
        else
            vec_push(&definitions->others, *path);
    }
    for (uint32_t i = 0; i < definitions->files.count; i++) {
        Definition *file = &definitions->files.items[i];
        if (*indexes_at(&present, i) || !file->hash)
            continue;
        take_words(file, &(BuildFileWords){0}, &definitions->arena);
        file->since = workspace_file_state(workspace, file->path).changed;
        file->stamp = 0;
        definitions->changed = true;
    }
    vec_close(&present);
    vec_close(&paths);
}

void definitions_close(Definitions *definitions) {
    vec_close(&definitions->files);
    vec_close(&definitions->others);
    map_close(&definitions->by_path);
    arena_close(&definitions->arena);
}

const Definition *definitions_find(const Definitions *definitions, Str path) {
    uint32_t index = map_get(&definitions->by_path, hash_str(path));
    return index ? &definitions->files.items[index - 1] : NULL;
}

const Definition *definitions_find_package(const Definitions *definitions, Str package) {
    Text path = {0};
    const Definition *found = NULL;
    // One that is gone has no hash.
    for (size_t i = 0; i < BUILD_FILE_NAMES && !(found && found->hash); i++) {
        build_file_path(package, i, &path);
        const Definition *file = definitions_find(definitions, text_str(&path));
        found = file ? file : found;
    }
    text_close(&path);
    return found;
}

// The length of the longest of `names` that `name` is, or begins with as a word.
static size_t find_stem(const Strings *names, Str name) {
    size_t longest = 0;
    vec_each (each, names) {
        Str rest = name;
        if (str_skip(&rest, *each) && (!rest.size || strchr("_-.", *rest.data)) &&
            strlen(*each) > longest)
            longest = strlen(*each);
    }
    return longest;
}

bool definition_has_retired(const Definition *definition, Str name) {
    size_t retired = find_stem(&definition->retired, name);
    return !definition->hash || (retired && retired > find_stem(&definition->names, name));
}

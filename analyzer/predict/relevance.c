#include "relevance.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"

static uint32_t index_of(const Relevance *relevance, const Definition *file) {
    return (uint32_t)(file - relevance->definitions->files.items);
}

static void add(Relevance *relevance, const Definition *file, Indexes *pending) {
    if (!file || relevance->matters[index_of(relevance, file)])
        return;
    relevance->matters[index_of(relevance, file)] = true;
    vec_push(pending, index_of(relevance, file));
}

static const Definition *follow(const Relevance *relevance, const char *reference) {
    if (!reference)
        return NULL;
    return build_file_kind(str(reference)) == BUILD_FILE_EXTENSION
               ? definitions_find(relevance->definitions, str(reference))
               : definitions_find_package(relevance->definitions, str(reference));
}

bool relevance_covers(const Relevance *relevance, Str package) {
    bool covered = false;
    vec_each (pattern, &relevance->patterns) {
        Label label = {str(""), package, str(pattern->name ? pattern->name : "")};
        if (target_pattern_matches(pattern, label) && !(pattern->negative && pattern->name))
            covered = !pattern->negative;
    }
    return covered;
}

static void add_starts(Relevance *relevance, Indexes *pending) {
    const Record *record = relevance->record;
    for (size_t i = 0; i < record->graph.nodes.count; i++) {
        const Node *node = &record->graph.nodes.items[i];
        Label label = record->needed[i] ? spawn_label(node->run, node->spawn) : (Label){0};
        const Definition *file =
            record->needed[i] && !label.repository.size
                ? definitions_find_package(relevance->definitions, label.package)
                : NULL;
        vec_push(&relevance->file_by_node, file ? index_of(relevance, file) + 1 : 0);
        add(relevance, file, pending);
    }
    vec_each (file, &relevance->definitions->files) {
        BuildFileKind kind = build_file_kind(str(file->path));
        if (kind == BUILD_FILE_MODULE ||
            (kind == BUILD_FILE_PACKAGE &&
             relevance_covers(relevance, path_directory(str(file->path)))))
            add(relevance, file, pending);
    }
    // Platforms, toolchains, aspects and Starlark flags.
    vec_each (option, &record->request->build->options) {
        const char *label = strstr(option->text, "//");
        Str word = str(label && label[-1] != ':' ? label : "");
        word = str_cut(&word, '%');
        label = arena_str(&relevance->arena, word);
        add(relevance, follow(relevance, build_file_reference(label, str(""), &relevance->arena)),
            pending);
    }
}

void relevance_init(Relevance *relevance, const Record *record) {
    const Definitions *definitions = record->request->definitions;
    *relevance = (Relevance){
        .record = record,
        .definitions = definitions,
        .matters = memory_alloc(definitions->files.count, sizeof *relevance->matters),
        .referrers = memory_alloc(definitions->files.count, sizeof *relevance->referrers),
    };
    vec_each (target, &record->request->build->targets)
        arena_push(&relevance->arena, &relevance->patterns,
                   past_pattern(record->request, *target, &relevance->arena));
    Indexes pending = {0};
    add_starts(relevance, &pending);
    while (pending.count) {
        uint32_t referrer = vec_pop(&pending);
        vec_each (reference, &definitions->files.items[referrer].references) {
            const Definition *file = follow(relevance, *reference);
            if (file)
                arena_push(&relevance->arena, &relevance->referrers[index_of(relevance, file)],
                           referrer);
            add(relevance, file, &pending);
        }
    }
    vec_close(&pending);
}

void relevance_close(Relevance *relevance) {
    free(relevance->matters);
    free(relevance->referrers);
    vec_close(&relevance->file_by_node);
    arena_close(&relevance->arena);
}

const Definition *relevance_find_package(const Relevance *relevance, Str path) {
    const Definition *file;
    do {
        path = path_directory(path);
        file = definitions_find_package(relevance->definitions, path);
    } while (!(file && file->hash) && path.size);
    return file && file->hash ? file : NULL;
}

// A library's headers, defines and link options reach those that depend on it.
void relevance_mark_nodes(const Relevance *relevance, List files, bool *nodes) {
    const Definitions *definitions = relevance->definitions;
    bool *affected = memory_alloc(definitions->files.count, sizeof *affected);
    bool everything = false;
    Indexes pending = {0};
    vec_each (file, &files)
        vec_push(&pending, *file);
    while (pending.count) {
        uint32_t index = vec_pop(&pending);
        if (affected[index])
            continue;
        affected[index] = true;
        everything |=
            build_file_kind(str(definitions->files.items[index].path)) == BUILD_FILE_MODULE;
        vec_each (referrer, &relevance->referrers[index])
            vec_push(&pending, *referrer);
    }
    for (size_t i = 0; i < relevance->file_by_node.count; i++) {
        uint32_t own = relevance->file_by_node.items[i];
        nodes[i] = relevance->record->needed[i] && (everything || (own && affected[own - 1]));
    }
    vec_close(&pending);
    free(affected);
}

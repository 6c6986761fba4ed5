// A new macro recompiles everything, but changes only the objects whose sources mention it, and
// only those go on to re-run archives, links and tests.
#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/c_flags.h"
#include "outlook.h"

enum { FILE_LIMIT = 16 << 20, TOTAL_LIMIT = 256 << 20 };

typedef struct {
    const Strings *words;
    const char *root;
    size_t read;
    Text path, contents;
} Search;

static bool file_mentions(Search *search, const char *path) {
    if (!c_file_is_code(str(path)))
        return false;
    if (search->read > TOTAL_LIMIT)
        return true;
    search->path.size = search->contents.size = 0;
    text_printf(&search->path, "%s/%s", search->root, path);
    files_read_plain(search->path.data, FILE_LIMIT, &search->contents);
    search->read += search->contents.size;
    vec_each (word, search->words)
        if (str_contains(text_str(&search->contents), *word))
            return true;
    return false;
}

bool *mentions_find(const Run *layer, const Strings *words, const char *root) {
    Search search = {.words = words, .root = root};
    bool *files = memory_alloc(layer->files.count, sizeof *files);
    for (size_t i = 1; i < layer->files.count; i++)
        files[i] = file_mentions(&search, run_text(layer, layer->files.items[i].path));
    bool *sets = memory_alloc(layer->sets.count, sizeof *sets);
    for (size_t i = 1; i < layer->sets.count; i++) {
        vec_each (file, &layer->sets.items[i].files)
            sets[i] |= files[*file];
        vec_each (member, &layer->sets.items[i].sets)
            sets[i] |= sets[*member];
    }
    free(files);
    text_close(&search.path);
    text_close(&search.contents);
    return sets;
}

// Only Bazel's analysis can tell which directories are inputs. A dangling link counts if its
// package's BUILD file seems to name a directory above it, which is true of few.
#include <dirent.h>

#include "bzwhy/base/units.h"
#include "relay.h"

// Bazel waits for the search.
enum { SEARCH_MILLIS = 50, BUILD_FILE_LIMIT = 16 << 20 };

// The name before the last "=" of some code, or `otherwise`.
static Str last_attribute(Str code, Str otherwise) {
    const char *end = memrchr(code.data, '=', code.size);
    if (!end)
        return otherwise;
    Str before = str_trim((Str){code.data, (size_t)(end - code.data)});
    size_t start = before.size;
    while (start && !strchr(" \t(,", before.data[start - 1]))
        start--;
    return str_from(before, start);
}

static bool names_directory(Str build_file, Str directory) {
    static const char no_inputs[] =
        "name includes include_prefix strip_include_prefix imports strip_prefix package_dir";
    for (Str attribute = str(""); build_file.size;) {
        Str line = str_trim(str_cut(&build_file, '\n'));
        char quote = str_contains(line, "\"") ? '"' : '\'';
        while (line.size && line.data[0] != '#') {
            attribute = last_attribute(str_cut(&line, quote), attribute);
            Str string = str_cut(&line, quote);
            str_skip(&string, ":");
            string.size -= str_ends(string, "/");
            if (str_equal(string, directory) && !str_is_one_of(attribute, no_inputs))
                return true;
        }
    }
    return false;
}

static bool reaches(Str build_file, const char *link) {
    for (const char *end = strchr(link, '/'); end; end = strchr(end + 1, '/'))
        if (names_directory(build_file, (Str){link, (size_t)(end - link)}))
            return true;
    return names_directory(build_file, str(".")) ||
           (strchr(link, '/') && str_contains(build_file, "exclude_directories"));
}

static bool may_be_input(const char *link, size_t workspace_size, Arena *arena) {
    Text build_file = {0};
    size_t size = strlen(link);
    for (bool found = false; !found && size > workspace_size;) {
        size = (size_t)((const char *)memrchr(link, '/', size) - link);
        const char *path = arena_printf(arena, "%.*s/BUILD", (int)size, link);
        found = files_read_plain(arena_printf(arena, "%s.bazel", path), BUILD_FILE_LIMIT,
                                 &build_file) ||
                files_read_plain(path, BUILD_FILE_LIMIT, &build_file);
    }
    bool is_reached = reaches(text_str(&build_file), link + size + 1);
    text_close(&build_file);
    return is_reached;
}

// Adds the directory's own directories to `pending`.
static const char *search_directory(const char *directory, size_t workspace_size, Strings *pending,
                                    Arena *arena) {
    const char *found = NULL;
    DIR *listing = opendir(directory);
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        unsigned char type = entry->d_type;
        if ((type != DT_DIR && type != DT_LNK) || str_is_one_of(str(entry->d_name), ". .. .git"))
            continue;
        const char *path = arena_printf(arena, "%s/%s", directory, entry->d_name);
        if (type == DT_DIR)
            vec_push(pending, path);
        else if (is_dangling_link(path) && may_be_input(path, workspace_size, arena))
            found = path;
    }
    if (listing)
        closedir(listing);
    return found;
}

const char *link_search(const char *workspace, Arena *arena) {
    Arena scratch = {0};
    Strings pending = {0};
    vec_push(&pending, workspace);
    const char *found = NULL;
    int64_t deadline = units_steady_millis() + SEARCH_MILLIS;
    for (size_t i = 0; i < pending.count && !found && units_steady_millis() < deadline; i++)
        found = search_directory(pending.items[i], strlen(workspace), &pending, &scratch);
    found = found ? arena_strdup(arena, found) : NULL;
    vec_close(&pending);
    arena_close(&scratch);
    return found;
}

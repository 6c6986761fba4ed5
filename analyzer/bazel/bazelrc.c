#include "bzwhy/bazel/bazelrc.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/version.h"

// Real projects have a few files of some tens of KB.
enum { FILE_LIMIT = 16 << 20, DEPTH_LIMIT = 64, IMPORT_LIMIT = 4096 };

// A backslash before a line end joins two lines, even in a comment.
static void join_continued_lines(Text *text) {
    size_t size = 0;
    for (Str rest = text_str(text); rest.size;) {
        if (str_skip(&rest, "\\\n") || str_skip(&rest, "\\\r\n"))
            continue;
        text->data[size++] = rest.data[0];
        rest = str_from(rest, 1);
    }
    text_truncate(text, size);
}

// Unlike a shell, Bazel honours a backslash inside single quotes and a # inside a word.
static void split_words(Str line, Arena *arena, Strings *words) {
    Text word = {0};
    char quote = 0;
    for (size_t at = 0; at < line.size && (quote || line.data[at] != '#'); at++) {
        char c = line.data[at];
        if (c == '\\') {
            if (++at < line.size)
                text_add_char(&word, line.data[at]);
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = (char)(quote ? 0 : c);
        } else if (quote || !isspace((unsigned char)c)) {
            text_add_char(&word, c);
        } else if (word.size) {
            vec_push(words, text_finish(&word, arena));
        }
    }
    if (word.size)
        vec_push(words, text_finish(&word, arena));
    text_close(&word);
}

static int compare_version(const Surroundings *around, const char *bound) {
    if (!around->version)
        return 1;
    if (!strchr(bound, '.'))
        return COMPARE(around->version / 100, strtol(bound, NULL, 10));
    int order = COMPARE(around->version, version_number(bound));
    bool has_patch = strchr(bound, '.') != strrchr(bound, '.');
    return order || !has_patch ? order : COMPARE(around->patch, version_patch(bound));
}

// A condition of try-import-if-bazel-version, such as ">=8.1.0". "~8.1.2" also takes later patches.
static bool version_meets(const Surroundings *around, const char *condition) {
    Str relation = {condition, strcspn(condition, "0123456789")};
    const char *bound = condition + relation.size;
    int order = compare_version(around, bound);
    if (str_is(relation, "~"))
        return order == 0 ||
               (order > 0 && around->version && around->version == version_number(bound));
    if (str_is(relation, "!="))
        return order != 0;
    return order == 0 ? str_contains(relation, "=") : str_starts(relation, order < 0 ? "<" : ">");
}

const char *bazelrc_resolve(const char *path, const char *workspace, const char *directory,
                            Arena *arena) {
    Str rest = str(path);
    if (workspace && str_skip(&rest, "%workspace%/"))
        return arena_printf(arena, "%s/%s", workspace, rest.data);
    return path[0] == '/' || !directory ? path : arena_printf(arena, "%s/%s", directory, path);
}

static bool read_file(Bazelrc *rc, const char *path, int depth, Error *error);

static bool import(Bazelrc *rc, const char *name, bool required, int depth, Error *error) {
    const Surroundings *around = rc->surroundings;
    const char *path = bazelrc_resolve(name, around->workspace, around->directory, rc->arena);
    if (around->skipped_import && strcmp(path, around->skipped_import) == 0)
        return true;
    if (depth == DEPTH_LIMIT || ++rc->imports > IMPORT_LIMIT)
        return error_set(error, "%s is imported in a loop", path);
    return (!required && access(path, R_OK) != 0) || read_file(rc, path, depth + 1, error);
}

static bool add_line(Bazelrc *rc, const char *path, const Strings *words, int depth, Error *error) {
    const char *const *word = words->items;
    Str first = str(word[0]);
    if (words->count == 2 && str_is_one_of(first, "import try-import"))
        return import(rc, word[1], str_is(first, "import"), depth, error);
    if (words->count == 3 && str_is(first, "try-import-if-bazel-version"))
        return !version_meets(rc->surroundings, word[1]) ||
               import(rc, word[2], false, depth, error);
    size_t count = words->count - 1;
    Strings copy = {arena_copy(rc->arena, word + 1, count * sizeof *word), count, 0};
    arena_push(rc->arena, &rc->lines, (RcLine){path, word[0], copy});
    return true;
}

static bool read_file(Bazelrc *rc, const char *path, int depth, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return error_set(error, "%s is a pipe, and reading it would leave Bazel nothing", path);
    Text text = {0};
    Strings words = {0};
    bool ok = files_read(path, FILE_LIMIT, &text, error);
    join_continued_lines(&text);
    Str rest = text_str(&text);
    str_skip(&rest, "\xef\xbb\xbf");
    while (ok && rest.size) {
        words.count = 0;
        split_words(str_cut(&rest, '\n'), rc->arena, &words);
        ok = words.count == 0 || add_line(rc, path, &words, depth, error);
    }
    vec_close(&words);
    text_close(&text);
    return ok;
}

bool bazelrc_read(Bazelrc *rc, const char *path, bool required, Error *error) {
    if (access(path, R_OK) != 0)
        return !required || error_errno(error, "cannot open %s", path);
    const char *identity = real_path_or_same(path, rc->arena);
    if (strings_have(&rc->files, str(identity)))
        return true;
    arena_push(rc->arena, &rc->files, identity);
    return read_file(rc, path, 0, error);
}

void bazelrc_add_source(Bazelrc *rc, const char *path) {
    arena_push(rc->arena, &rc->files, path);
}

// "2:build:asan=--copt=-O1" is a word of the third file. Where its line ended is not passed on.
void bazelrc_add_override(Bazelrc *rc, const char *override) {
    Str word = str(override);
    size_t file = strtoul(str_cut(&word, ':').data, NULL, 10);
    Str section = str_cut(&word, '=');
    if (file >= rc->files.count)
        return;
    RcLine last = rc->lines.count ? *vec_last(&rc->lines) : (RcLine){0};
    if (!rc->lines.count || last.path != rc->files.items[file] || !str_is(section, last.section)) {
        RcLine line = {.path = rc->files.items[file], .section = arena_str(rc->arena, section)};
        arena_push(rc->arena, &rc->lines, line);
    }
    arena_push(rc->arena, &vec_last(&rc->lines)->words, word.data);
}

void bazelrc_quote(Text *line, const char *value) {
    if (!strpbrk(value, " \t\r\n#'\"\\")) {
        text_add(line, str(value));
        return;
    }
    text_add_char(line, '\'');
    for (; *value; value++) {
        if (*value == '\'' || *value == '\\')
            text_add_char(line, '\\');
        text_add_char(line, (char)(*value == '\n' ? '?' : *value));
    }
    text_add_char(line, '\'');
}

#include "bzwhy/record/git_history.h"

#include "bzwhy/base/command.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"

// Whatever the user's configuration makes of `git log`.
#define PLAIN_LOG                                                                                  \
    "log", "-z", "--name-only", "--relative", "--no-renames", "--no-merges",                       \
        "--no-show-signature", "--no-color", "--no-follow"

// Both lists are appended to the command. The first ends with NULL.
static bool ask(const char *workspace, const char *const *words, Strings paths, Text *output) {
    Strings command = {0};
    const char *start[] = {"git", "-C", workspace, "--literal-pathspecs"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vec_push(&command, start[i]);
    for (; *words; words++)
        vec_push(&command, *words);
    vec_each (path, &paths)
        vec_push(&command, *path);
    vec_push(&command, NULL);
    bool ok = command_capture(command.items, ERRORS_DROPPED, output);
    vec_close(&command);
    return ok;
}

// The one line that it prints, or NULL.
static const char *ask_line(GitRevision *git, const char *const *words) {
    Text output = {0};
    bool ok = ask(git->workspace, words, (Strings){0}, &output);
    const char *line =
        ok && output.size ? arena_str(&git->arena, str_trim(text_str(&output))) : NULL;
    text_close(&output);
    return line;
}

static const char *resolve(GitRevision *git, Str name, Error *error) {
    name = name.size ? name : str("HEAD");
    const char *object = NULL, *commit = NULL;
    if (*name.data != '-')
        object = ask_line(
            git, (const char *[]){"rev-parse", "--verify", arena_str(&git->arena, name), NULL});
    if (object && *object != '^')
        commit =
            ask_line(git, (const char *[]){"rev-parse", "--verify",
                                           arena_printf(&git->arena, "%s^{commit}", object), NULL});
    if (commit)
        return commit;
    if (ask_line(git, (const char *[]){"rev-parse", "--git-dir", NULL}))
        error_set(error, "git knows no commit '%.*s'; `git fetch` may bring it", STR_ARG(name));
    else
        error_set(error, "--rev needs git, and a workspace that is in a git repository");
    return NULL;
}

static bool find_ends(GitRevision *git, const char *name, Error *error) {
    const char *dots = strstr(name, "..");
    git->revision.alone = dots;
    git->from = resolve(git, (Str){name, dots ? (size_t)(dots - name) : 0}, error);
    git->to = git->from ? resolve(git, str(dots ? dots + strspn(dots, ".") : name), error) : NULL;
    if (!git->to || !dots)
        return git->to;
    git->from = ask_line(git, (const char *[]){"merge-base", git->from, git->to, NULL});
    return git->from || error_set(error,
                                  "the ends of %s have no commit in common; in a shallow "
                                  "clone, `git fetch --unshallow` brings it",
                                  name);
}

static bool load(void *context, const RevisedFile *file, Text *contents) {
    const GitRevision *git = context;
    return ask(git->workspace, (const char *[]){"cat-file", "blob", file->version, NULL},
               (Strings){0}, contents);
}

bool git_revision_open(GitRevision *git, const char *workspace, const char *name, Error *error) {
    *git = (GitRevision){.revision = {.load = load, .context = git}, .workspace = workspace};
    if (!find_ends(git, name, error))
        return false;
    Text output = {0};
    bool ok = ask(workspace,
                  (const char *[]){"diff-tree", "-r", "-z", "--relative", git->from, git->to, NULL},
                  (Strings){0}, &output);
    // ":MODE MODE OBJECT OBJECT STATUS", then the path.
    for (Str rest = text_str(&output); rest.size;) {
        Str status = str_cut(&rest, '\0');
        for (int field = 0; field < 3; field++)
            str_cut(&status, ' ');
        RevisedFile file = {.path = arena_str(&git->arena, str_cut(&rest, '\0')),
                            .version = arena_str(&git->arena, str_cut(&status, ' '))};
        file.added = str_is(status, "A");
        file.removed = str_is(status, "D");
        arena_push(&git->arena, &git->revision.files, file);
    }
    text_close(&output);
    return ok || error_set(error, "git cannot compare %s with %s", git->from, git->to);
}

void git_revision_add_edits(GitRevision *git) {
    Text output = {0};
    ask(git->workspace,
        (const char *[]){"diff", "--name-only", "--no-renames", "-z", "--relative", "HEAD", NULL},
        (Strings){0}, &output);
    for (Str rest = text_str(&output); rest.size;) {
        RevisedFile file = {.path = arena_str(&git->arena, str_cut(&rest, '\0')), .version = ""};
        arena_push(&git->arena, &git->revision.files, file);
    }
    text_close(&output);
}

void git_revision_close(GitRevision *git) {
    arena_close(&git->arena);
}

// In a log whose format begins with %x01: takes the next path, or else the next commit's heading.
static bool take_path(Str *log, Str *field) {
    *field = str_cut(log, '\0');
    str_skip(field, "\n");
    return !str_skip(field, "\x01");
}

static bool is_commit(const char *text) {
    return text && str_is_hex(str(text));
}

CommitList git_find_commits(const char *workspace, const char *from, const char *to, Strings paths,
                            Arena *arena) {
    CommitList all = {0}, found = {0};
    Text output = {0};
    if (!workspace || !paths.count || !is_commit(from) || !is_commit(to) || !strcmp(from, to))
        return found;
    vec_each (path, &paths)
        arena_push(arena, &all, (FileCommits){.path = *path});
    ask(workspace,
        (const char *[]){PLAIN_LOG, "--format=%x01%h%n%an%n%s",
                         arena_printf(arena, "%s...%s", from, to), "--", NULL},
        paths, &output);
    for (Str log = text_str(&output), heading = {0}, field; log.size;) {
        if (!take_path(&log, &field))
            heading = field;
        vec_each (file, &all) {
            if (!str_is(field, file->path) || file->count++)
                continue;
            Str rest = heading;
            file->id = arena_str(arena, str_cut(&rest, '\n'));
            file->author = arena_str(arena, str_cut(&rest, '\n'));
            file->subject = arena_str(arena, rest);
        }
    }
    vec_each (file, &all)
        if (file->count)
            arena_push(arena, &found, *file);
    text_close(&output);
    return found;
}

CommitList git_find_checked_out_commits(const char *workspace, const char *from, const char *to,
                                        Strings paths, Arena *arena) {
    CommitList found = git_find_commits(workspace, from, to, paths, arena);
    Text edited = {0};
    if (found.count)
        ask(workspace,
            (const char *[]){"--no-optional-locks", "diff", "-z", "--name-only", "--relative",
                             "--no-renames", to, "--", NULL},
            paths, &edited);
    for (Str rest = text_str(&edited); rest.size;) {
        Str path = str_cut(&rest, '\0');
        size_t kept = 0;
        vec_each (file, &found)
            if (!str_is(path, file->path))
                found.items[kept++] = *file;
        found.count = kept;
    }
    text_close(&edited);
    return found;
}

bool git_count_edits(const char *workspace, const char *since, EditCounts *edits) {
    Text limit = {0}, output = {0};
    text_printf(&limit, "%s%s", since ? "--since=" : "--max-count=10000", since ? since : "");
    edits->known = ask(workspace,
                       (const char *[]){PLAIN_LOG, "--diff-filter=M", "--format=%x01", limit.data,
                                        "HEAD", "--", NULL},
                       (Strings){0}, &output);
    for (Str log = text_str(&output), field; log.size;) {
        if (!take_path(&log, &field))
            edits->commits++;
        else if (field.size)
            ++*map_slot(&edits->by_path, hash_str(field));
    }
    text_close(&limit);
    text_close(&output);
    return edits->known;
}

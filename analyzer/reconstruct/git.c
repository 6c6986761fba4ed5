// Git's reflog says what was checked out for each build, and so which files git changed in between.
#include "bzwhy/base/command.h"
#include "bzwhy/base/hash.h"
#include "internal.h"

// The reflog has whole seconds, and gains its entry once the files are written.
enum { MOST_QUESTIONS = 8, CHECKOUT_MILLIS = 3000 };

// "COMMIT HEAD@{1700000000} checkout: moving from main to topic"
static void add_move(Reconstruction *all, Str line) {
    Str commit = str_cut(&line, ' ');
    if (!str_is_hex(commit) || !str_skip(&line, "HEAD@{"))
        return;
    HeadMove move = {.commit = arena_str(&all->arena, commit),
                     .millis =
                         (int64_t)(uint32_t)strtoul(str_cut(&line, ' ').data, NULL, 10) * 1000,
                     .writes_files = !str_starts(line, "commit")};
    if (str_skip(&line, "checkout: moving from ")) {
        move.from = arena_str(&all->arena, str_cut(&line, ' '));
        move.to = str_skip(&line, "to ") ? arena_str(&all->arena, line) : NULL;
    }
    arena_push(&all->arena, &all->head_moves, move);
}

static void read_reflog(Reconstruction *all) {
    const char *command[] = {"git",
                             "-C",
                             all->workspace,
                             "log",
                             "--walk-reflogs",
                             "--date=unix",
                             "--no-show-signature",
                             "--max-count=2000",
                             "--format=%H %gd %gs",
                             "HEAD",
                             "--",
                             NULL};
    Text output = {0};
    if (command_capture(command, ERRORS_DROPPED, &output))
        for (Str rest = text_str(&output); rest.size;)
            add_move(all, str_cut(&rest, '\n'));
    text_close(&output);
}

void git_describe_builds(Reconstruction *all) {
    if (all->workspace)
        read_reflog(all);
    const char *commit = NULL, *branch = NULL;
    vec_each (move, &all->head_moves)
        branch = move->from ? move->from : branch;
    size_t left = all->head_moves.count;
    vec_each (past, &all->builds) {
        for (; left && all->head_moves.items[left - 1].millis <= past->command->began; left--) {
            const HeadMove *move = &all->head_moves.items[left - 1];
            commit = move->commit;
            branch = move->to ? move->to : branch;
        }
        past_build(past)->git_commit = commit;
        past_build(past)->git_branch = branch;
    }
}

static bool moved_between(const Reconstruction *all, int64_t from, int64_t to,
                          bool only_checkouts) {
    vec_each (move, &all->head_moves)
        if (move->millis + 1000 > from && move->millis <= to &&
            (only_checkouts ? move->to != NULL : move->writes_files))
            return true;
    return false;
}

// A checkout refuses to overwrite edits, so one that went away and came back changed nothing.
static void mark_restored(const Reconstruction *all, PastBuild *past, const Map *changed) {
    vec_each (edit, &past->edits) {
        int64_t modified = map_get(changed, hash_str(str(edit->path)))
                               ? 0
                               : source_modified(all, edit->path, NULL);
        edit->restored = modified && moved_between(all, modified, modified + CHECKOUT_MILLIS, true);
    }
}

void git_correct_edits(Reconstruction *all, size_t build) {
    PastBuild *past = &all->builds.items[build];
    const char *then = past_build(past - 1)->git_commit, *now = past_build(past)->git_commit;
    if (past->asked_git || !then || !now ||
        !moved_between(all, past[-1].command->began, past->command->began, false) ||
        all->git_questions++ >= MOST_QUESTIONS)
        return;
    past->asked_git = true;
    const char *command[] = {"git",         "-C",         all->workspace, "diff-tree", "-r", "-z",
                             "--name-only", "--relative", then,           now,         NULL};
    Text output = {0};
    Map changed = {0};
    bool answered = command_capture(command, ERRORS_DROPPED, &output);
    for (Str rest = text_str(&output); answered && rest.size;) {
        Str path = str_cut(&rest, '\0');
        int64_t modified = source_modified(all, path.data, NULL);
        *map_slot(&changed, hash_str(path)) = true;
        // Of the others, their times have told already.
        if (!past->lists_all_edits && (!modified || modified > past->command->began))
            arena_push(
                &all->arena, &past->edits,
                (Edit){arena_str(&all->arena, path), (uint32_t)build, !modified, .unlisted = true});
    }
    if (answered)
        mark_restored(all, past, &changed);
    map_close(&changed);
    text_close(&output);
}

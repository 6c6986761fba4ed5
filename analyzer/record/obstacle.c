#include "obstacle.h"

#include <unistd.h>

#include "base_state.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/log_options.h"

enum { NOTE_LIMIT = 16 << 10, WEEK_MILLIS = 7 * 24 * 60 * 60 * 1000 };

static bool read_output_base(Recorder *recorder, Text *messages) {
    Job job = {.fd = -1};
    Error ignored;
    archive_read_index(&recorder->history, &ignored);
    base_state_observe(&recorder->history, &recorder->call, &job);
    base_state_confirm(&recorder->history, &recorder->call, &job, recorder->started);
    bool found = log_failure_messages(job.entry.build.output_base, recorder->drain.offered,
                                      recorder->started / 1000, messages);
    job_close(&job);
    return found;
}

// For a Bazel whose output base is out of sight, as in a container: has it fail again, in private.
// `run` becomes `build`, which can start no program.
static void repeat_unseen(Recorder *recorder, Text *messages) {
    Call *call = &recorder->call;
    const Invocation *invocation = &call->invocation;
    const Strings *for_program = &invocation->program_arguments;
    Strings command = {0};
    vec_push(&command, call->launcher.path);
    for (size_t i = 0, skipped = 0; i < call->count; i++) {
        const char *word = call->arguments[i];
        if (i == invocation->command_index) {
            vec_push(&command, strcmp(word, "run") == 0 ? "build" : word);
            vec_push(&command, recorder->flag);
        } else if (skipped < for_program->count && word == for_program->items[skipped]) {
            skipped++;
        } else {
            vec_push(&command, word);
        }
    }
    vec_push(&command, NULL);

    Drain drain;
    Error ignored;
    const char *offered = recorder->drain.offered;
    const char *scrap = arena_printf(&call->arena, "%s-again", offered);
    if (drain_start(&drain, log_is_compact(call->surroundings.version), offered, scrap, &ignored)) {
        command_capture(command.items, ERRORS_CAPTURED, messages);
        drain_finish(&drain);
        unlink(scrap);
    }
    drain_close(&drain);
    vec_close(&command);
}

bool obstacle_find(Recorder *recorder, int exit_code, LogFailure *failure) {
    // Bazel refuses a log before it opens it, and fails to log an action after.
    bool opened = drain_finish(&recorder->drain) != DRAIN_UNUSED;
    if (exit_code != (opened ? BAZEL_LOCAL_ERROR : BAZEL_BAD_USAGE) && exit_code != BAZEL_CRASHED)
        return false;
    Text messages = {0};
    // A crash is too slow to repeat, unless it came before the first action.
    if (!read_output_base(recorder, &messages) && (exit_code != BAZEL_CRASHED || !opened))
        repeat_unseen(recorder, &messages);
    bool found = log_failure_find(text_str(&messages), recorder->drain.offered, failure,
                                  &recorder->call.arena);
    text_close(&messages);
    return found && (failure->exit_code ? failure->exit_code == exit_code : !opened);
}

// The file holds the reason, a NUL, and the link if there is one.
static const char *note_path(Call *call) {
    return arena_printf(&call->arena, "%s-obstacle", call->version_file);
}

const char *obstacle_remember(Call *call, const LogFailure *failure) {
    Text note = {0};
    Error ignored;
    text_printf(&note, "%s%c%s", failure->reason, '\0', failure->link ? failure->link : "");
    files_replace(note_path(call), text_str(&note), &ignored);
    text_close(&note);
    return failure->link ? "while it is there"
                         : "for a week, or until Bazel or its launcher changes";
}

const char *obstacle_recall(Call *call) {
    const char *path = note_path(call);
    Str link = files_contents(path, NOTE_LIMIT, &call->arena), reason = str_cut(&link, '\0');
    if (!reason.size)
        return NULL;
    if (link.size ? is_dangling_link(link.data)
                  : files_modified(path) > units_now_millis() - WEEK_MILLIS)
        return reason.data;
    unlink(path);
    return NULL;
}

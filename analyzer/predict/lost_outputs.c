// An action whose output was deleted runs again, and writes the same.
#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"
#include "workspace_files.h"

// If none of so many is there, nor its folder, the outputs are kept somewhere else, as with remote
// execution.
enum { SAMPLE = 64 };

void lost_outputs_predict(Outlook *outlook, Layer layer) {
    const char *base = outlook->build->output_base;
    const char *execroot = base ? output_base_execroot(base, &outlook->prediction->arena) : NULL;
    if (!execroot || outlook->moved || options_find(&layer.run->build.options, "remote_executor"))
        return;
    VEC(const Node *) lost = {0};
    bool any_found = false;
    for (const Node *node = layer.first; node < layer.end && (any_found || lost.count < SAMPLE);
         node++) {
        const Spawn *spawn = node->spawn;
        if (!node_is_needed(outlook->record, node) || node->audience == AUDIENCE_TEST ||
            spawn->cache_hit || spawn_failed(spawn) || !spawn->produced.count)
            continue;
        Id output = node->run->files.items[*vec_last(&spawn->produced)].path;
        // Bazel may keep a .d file in memory.
        if (str_ends_one_of(run_str(node->run, output), rules_list(SIDE_OUTPUTS)))
            output = node->run->files.items[*spawn->produced.items].path;
        FileState state = workspace_file_state(execroot, run_text(node->run, output));
        if (state.exists || state.is_link) {
            any_found = true;
            continue;
        }
        vec_push(&lost, node);
        Str folder = path_directory(run_str(node->run, output));
        any_found = any_found || files_modified(arena_printf(&outlook->prediction->arena, "%s/%.*s",
                                                             execroot, STR_ARG(folder)));
    }
    PredictedCause cause = {.prospect = PREDICTED_OUTPUT_DELETED, .kind = CAUSE_SAME_KEY};
    for (size_t i = 0; any_found && i < lost.count; i++)
        outlook_mark(outlook, lost.items[i], &cause, false);
    vec_close(&lost);
}

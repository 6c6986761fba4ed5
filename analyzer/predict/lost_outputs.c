// An action whose output was deleted runs again, and writes the same.
#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"
#include "workspace_files.h"

// NULL if it left none here.
static const char *find_output(const Record *record, const Node *node) {
    const Spawn *spawn = node->spawn;
    if (!node_is_needed(record, node) || node->audience == AUDIENCE_TEST || spawn->cache_hit ||
        spawn_failed(spawn) || !spawn->produced.count)
        return NULL;
    Id output = node->run->files.items[*vec_last(&spawn->produced)].path;
    // Bazel may keep a .d file in memory.
    if (str_ends_one_of(run_str(node->run, output), rules_list(SIDE_OUTPUTS)))
        output = node->run->files.items[*spawn->produced.items].path;
    return run_text(node->run, output);
}

static bool is_lost(const FileQuery *query) {
    return !query->state.exists && !query->state.is_link;
}

// If none is there, nor the first one's folder, they are kept somewhere else.
static bool are_local(const FileQueries *outputs, const char *execroot, Arena *arena) {
    vec_each (output, outputs)
        if (!is_lost(output))
            return true;
    Str folder = path_directory(str(outputs->count ? outputs->items->path : ""));
    return files_modified(arena_printf(arena, "%s/%.*s", execroot, STR_ARG(folder)));
}

void lost_outputs_predict(Outlook *outlook, Layer layer) {
    const char *base = outlook->build->output_base;
    const char *execroot = base ? output_base_execroot(base, &outlook->prediction->arena) : NULL;
    if (!execroot || outlook->moved || options_find(&layer.run->build.options, "remote_executor"))
        return;
    VEC(const Node *) nodes = {0};
    FileQueries outputs = {0};
    for (const Node *node = layer.first; node < layer.end; node++) {
        const char *output = find_output(outlook->record, node);
        if (!output)
            continue;
        vec_push(&nodes, node);
        vec_push(&outputs, (FileQuery){.path = output});
    }
    workspace_file_states(execroot, &outputs);
    bool local = are_local(&outputs, execroot, &outlook->prediction->arena);
    PredictedCause cause = {.prospect = PREDICTED_OUTPUT_DELETED, .kind = CAUSE_SAME_KEY};
    for (size_t i = 0; local && i < nodes.count; i++)
        if (is_lost(&outputs.items[i]))
            outlook_mark(outlook, nodes.items[i], &cause, false);
    vec_close(&nodes);
    vec_close(&outputs);
}

// `bazel coverage` runs every test another way, and instruments some compiles and links. Which, its
// filter and the rules decide.
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

void coverage_predict(Outlook *outlook, Layer layer) {
    bool on = build_is_command(outlook->build, "coverage");
    if (on == build_is_command(layer.options, "coverage") || outlook->moved)
        return;
    PredictedCause cause = {.prospect = on ? PREDICTED_COVERAGE_ON : PREDICTED_COVERAGE_OFF,
                            .kind = CAUSE_FLAG};
    const Build *last = outlook->record->settled;
    for (const Node *node = layer.first; node < layer.end; node++) {
        ActionRole role = spawn_type(node->run, node->spawn)->role;
        if (node->audience == AUDIENCE_TOOL || role == ROLE_OTHER || role == ROLE_ARCHIVE)
            continue;
        outlook_mark(outlook, node, &cause, true);
        outlook->certain[node - outlook->record->graph.nodes.items] |= role == ROLE_TEST;
    }
    if (on && !(last && build_is_command(last, "coverage")))
        prediction_add_uncounted(
            outlook->prediction,
            (PredictedCause){.prospect = UNCOUNTED_COVERAGE, .kind = CAUSE_FLAG});
}

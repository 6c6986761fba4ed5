// Build events alone show what changed, but not which actions that affected.
#include "../past.h"
#include "../remedy/remedy.h"
#include "../shown/shown.h"

static void add(Inquiry *inquiry, Diagnosis diagnosis) {
    diagnosis.confidence = CONFIDENCE_POSSIBLE;
    remedy_decide(&(Group){.inquiry = inquiry}, &diagnosis);
    diagnosis.fingerprint = fingerprint_of(inquiry->after, &diagnosis);
    arena_push(inquiry->arena, &inquiry->explanation->diagnoses, diagnosis);
}

void diagnose_without_spawns(Inquiry *inquiry) {
    if (number_is(inquiry->after->build.spawns_run, 0))
        return;
    const Group *none = &(Group){.inquiry = inquiry};
    const Run *before = inquiry->before;
    const BuildChanges *changes = past_changes(inquiry, before);
    BuildChanges options = evidence_changes_of(none, before, CHANGE_OPTION);
    BuildChanges variables = evidence_changes_of(none, before, CHANGE_VARIABLE);
    if (changes_find(changes, CHANGE_BAZEL))
        add(inquiry, version_diagnose(none, before));
    if (changes_find(changes, CHANGE_OUTPUT_BASE))
        add(inquiry, output_base_diagnose(none, before));
    if (options.count)
        add(inquiry, options_diagnose(none, before, options));
    if (variables.count)
        add(inquiry, variables_diagnose(none, variables, true));
    if (inquiry->explanation->diagnoses.count)
        return;
    Diagnosis unexplained = proposal_start(none, REASON_UNEXPLAINED);
    unexplained.remedy.kind = REMEDY_RECORD_LOGS;
    add(inquiry, unexplained);
}

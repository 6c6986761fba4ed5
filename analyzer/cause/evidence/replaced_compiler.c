// The system compiler was replaced under the same path.
#include "../past.h"
#include "evidence.h"

Support replaced_compiler_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    (void)shown;
    const Inquiry *inquiry = group->inquiry;
    if (group->kind != CAUSE_TOOLCHAIN || !past_is_known(inquiry))
        return SUPPORT_NONE;
    vec_each (finding, &group->findings) {
        if (!finding_shows_replacement(inquiry, *finding))
            continue;
        const Build *now = &inquiry->after->build;
        const Build *then = &inquiry->actions[(*finding)->spawn].baseline_run->build;
        *proposal = proposal_start(group, REASON_COMPILER_REPLACED);
        change_add(group, proposal,
                   (BuildChange){.kind = CHANGE_TOOL,
                                 .name = now->compiler.path,
                                 .before = then->compiler.identity,
                                 .after = now->compiler.identity});
        return SUPPORT_MATCHED;
    }
    return SUPPORT_NONE;
}

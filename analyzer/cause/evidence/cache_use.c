// What the options say of why a cache did not have a result, where it was not evicted.
#include "../past.h"
#include "bzwhy/bazel/cache_options.h"
#include "evidence.h"

Support cache_switch_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Options *now = &group->inquiry->after->build.options;
    const Options *then = shown->before ? &shown->before->build.options : NULL;
    if ((group->kind != CAUSE_UNKNOWN && group->kind != CAUSE_SAME_KEY) || !then || !then->known ||
        !now->known || !evidence_bazel_at_least(group, VERSION_WITH_CACHE_SALT) ||
        cache_options_in_use(now) == cache_options_in_use(then))
        return SUPPORT_NONE;
    *proposal = proposal_recast(group, shown, REASON_CACHE_SWITCHED);
    proposal->remedy.kind = REMEDY_CACHE_IN_RC;
    return SUPPORT_RECORDED;
}

static Note find_obstacle(const Group *group, const Build *then) {
    const Option *ban = cache_options_upload_ban(&then->options);
    const char *prefix = group->inquiry->after->build.own_cache;
    if (ban)
        return (Note){.kind = NOTE_UPLOAD_BANNED, .option = ban};
    if (strings_differ(then->own_cache, prefix))
        return (Note){.kind = NOTE_OTHER_PREFIX, .text = then->own_cache};
    if (then->own_cache)
        return (Note){.kind = NOTE_SAME_PREFIX};
    bool had_none = !group_action(group, 0)->baseline->key && then->options.known;
    return (Note){.kind = had_none ? NOTE_CACHE_WAS_OFF : NOTE_CACHE_MISSED};
}

Support upload_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    (void)shown;
    const Inquiry *inquiry = group->inquiry;
    const Build *then = past_baseline(inquiry, group_action(group, 0));
    if (!evidence_is_unchanged(group) || !inquiry->explanation->uses_cache || !then ||
        group->extent.tests ||
        (!cache_options_upload_ban(&then->options) && !inquiry->after->build.own_cache))
        return SUPPORT_NONE;
    *proposal = proposal_start(group, REASON_NOT_UPLOADED);
    note_add(group, proposal, find_obstacle(group, then));
    const Build *loss = past_loss(inquiry, then);
    if (loss)
        note_add(group, proposal, (Note){.kind = NOTE_LOCAL_LOSS, .build = loss});
    return SUPPORT_INDIRECT;
}

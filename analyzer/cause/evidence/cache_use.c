// Why a cache did not have a result, where it is not known to have evicted it.
#include "../past.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/version.h"
#include "evidence.h"

Support cache_switch_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Options *now = &group->inquiry->after->build.options;
    const Options *then = shown->before ? &shown->before->build.options : NULL;
    if ((group->kind != CAUSE_UNKNOWN && group->kind != CAUSE_SAME_KEY) || !then || !then->known ||
        !now->known || !evidence_bazel_at_least(group, VERSION_WITH_CACHE_SALT) ||
        cache_options_in_use(now) == cache_options_in_use(then))
        return SUPPORT_NONE;
    *proposal = proposal_recast(group, shown, REASON_CACHE_SWITCHED);
    const Option *cache = cache_options_find(now, CACHE_FLAGS);
    proposal->remedy.kind =
        cache && option_is_permanent(cache) ? REMEDY_PAID_ONCE : REMEDY_CACHE_IN_RC;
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

// The build that last ran actions which a cache should now have served; or NULL.
static const Build *find_filler(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    return evidence_is_unchanged(group) && inquiry->explanation->uses_cache
               ? past_baseline(inquiry, group_action(group, 0))
               : NULL;
}

static void note_local_loss(const Group *group, const Build *then, Diagnosis *proposal) {
    const Build *loss = past_loss(group->inquiry, then);
    if (loss)
        note_add(group, proposal, (Note){.kind = NOTE_LOCAL_LOSS, .build = loss});
}

Support upload_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    (void)shown;
    const Build *then = find_filler(group);
    if (!then || group->extent.tests ||
        (!cache_options_upload_ban(&then->options) && !group->inquiry->after->build.own_cache))
        return SUPPORT_NONE;
    *proposal = proposal_start(group, REASON_NOT_UPLOADED);
    note_add(group, proposal, find_obstacle(group, then));
    note_local_loss(group, then, proposal);
    return SUPPORT_INDIRECT;
}

// A hit leaves most outputs in the cache, and Bazel trusts them to stay there only so long.
static bool outlived_ttl(const Group *group, const Build *then) {
    return group_action(group, 0)->baseline->cache_hit &&
           !cache_options_download_all(&then->options, version_number(then->bazel_version)) &&
           past_kept_for(group->inquiry, then, cache_options_ttl_millis(&then->options));
}

// The cache that `then` filled, if AFTER looked elsewhere.
static const Option *find_other_cache(const Build *then, const Build *now) {
    static const char *const flags[] = {"disk_cache", "remote_cache", "remote_executor"};
    const Option *other = NULL;
    for (size_t i = 0; i < COUNT_OF(flags) && !now->own_cache && now->options.known; i++) {
        const Option *used = cache_options_find(&then->options, flags[i]);
        if (used && strings_equal(option_value(used),
                                  option_value(cache_options_find(&now->options, flags[i]))))
            return NULL;
        other = used ? used : other;
    }
    return other;
}

// False if nothing on record says why.
static bool find_fault(const Group *group, const Build *then, Note *fault) {
    const Build *now = &group->inquiry->after->build;
    const Build *warned = then->cache_warning ? then : now;
    const Option *refusal = cache_options_read_ban(&now->options),
                 *disk = cache_options_find(&now->options, "disk_cache"),
                 *other = find_other_cache(then, now);
    if (refusal)
        *fault = (Note){.kind = NOTE_READS_BANNED, .option = refusal};
    else if (warned->cache_warning)
        *fault = (Note){.kind = NOTE_CACHE_WARNING, .build = warned};
    else if (cache_options_upload_ban(&then->options))
        return false;
    else if (other)
        *fault = (Note){.kind = NOTE_OTHER_CACHE, .option = other};
    else if (outlived_ttl(group, then))
        *fault = (Note){.kind = NOTE_TTL_PASSED, .build = then};
    else if (disk && cache_options_is_in_workspace(disk))
        *fault = (Note){.kind = NOTE_CACHE_IN_WORKSPACE, .option = disk};
    else
        return false;
    return true;
}

Support cache_fault_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    (void)shown;
    const Build *then = find_filler(group);
    Note fault;
    // A test may have been told to run again.
    if (!then || (group->extent.tests && !past_loss(group->inquiry, then)) ||
        !find_fault(group, then, &fault))
        return SUPPORT_NONE;
    *proposal = proposal_start(group, REASON_CACHE_FAULT);
    note_add(group, proposal, fault);
    note_local_loss(group, then, proposal);
    Str path = str(fault.kind == NOTE_CACHE_IN_WORKSPACE ? option_meaning(fault.option) : "");
    if (str_skip(&path, "$HOME/") || str_skip(&path, "${HOME}/"))
        remedy_add_line(group, proposal, "build", "--disk_cache=~/", path.data);
    return SUPPORT_RECORDED;
}

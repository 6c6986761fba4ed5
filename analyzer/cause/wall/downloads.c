// Cache hits are not free: they are slow, or large, or were not needed at all.
#include "../past.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/version.h"
#include "bzwhy/rules/spawn.h"
#include "wall.h"

enum { VERSION_WITH_TTL = 700, VERSION_WITH_TOPLEVEL = 100 };

static Downloads count_hits(const Run *run) {
    Downloads downloads = {0};
    uint64_t most_bytes = 0;
    vec_each (spawn, &run->spawns) {
        if (!spawn->cache_hit)
            continue;
        cost_add(&downloads.cost, spawn);
        uint64_t bytes = 0;
        vec_each (file, &spawn->produced)
            bytes += run->files.items[*file].size;
        downloads.bytes += bytes;
        const Spawn *slowest = downloads.slowest;
        if (!slowest || spawn->millis > slowest->millis ||
            (spawn->millis == slowest->millis && bytes > most_bytes))
            downloads.slowest = spawn, most_bytes = bytes;
    }
    return downloads;
}

// A hit whose action is just as it was in this output base, longer ago than the TTL.
static bool has_expired(const Account *account, const Action *action, int64_t ttl_millis) {
    const Inquiry *inquiry = account->inquiry;
    const Build *then = past_baseline(inquiry, action);
    return action->spawn->cache_hit && then && action->baseline->cache_hit && action->spawn->key &&
           action->spawn->key == action->baseline->key && then->output_base &&
           past_kept_for(inquiry, then, ttl_millis);
}

static uint32_t count_expired(const Account *account, int64_t ttl_millis) {
    const Build *build = account->build;
    uint32_t expired = 0;
    if (inquiry_bazel(account->inquiry) < VERSION_WITH_TTL || !build->options.known ||
        cache_options_download_all(&build->options, inquiry_bazel(account->inquiry)) ||
        build->base_state > BASE_KEPT)
        return 0;
    vec_each (action, &account->inquiry->explanation->actions)
        expired += has_expired(account, action, ttl_millis);
    return expired;
}

static void download_less(Account *account, Diagnosis *delay) {
    const Options *options = &account->build->options;
    const Option *choice = cache_options_download_choice(options);
    int version = inquiry_bazel(account->inquiry);
    if (!options->known)
        return;
    if (version < VERSION_WITH_TOPLEVEL || !cache_options_download_all(options, version)) {
        // No cache is nearer than a disk cache.
        if (!cache_options_find(options, "remote_cache remote_executor"))
            delay->remedy.kind = REMEDY_NONE;
        return;
    }
    note_add(&account->none, delay, (Note){.kind = NOTE_DOWNLOADS_ALL, .option = choice});
    if (!choice)
        remedy_add_line(&account->none, delay, "build", "--remote_download_toplevel", "");
}

static Diagnosis *diagnose_expiry(Account *account, Downloads downloads) {
    const Build *previous = account_previous(account, NULL);
    // The TTL that a result gets is that of the command which fetched it.
    int64_t ttl_millis = cache_options_ttl_millis(&(previous ? previous : account->build)->options);
    uint32_t expired = count_expired(account, ttl_millis);
    if (!expired || expired * 2 < downloads.cost.spawns)
        return NULL;
    Diagnosis *delay = account_add_delay(account, REASON_TTL_EXPIRED);
    note_add(&account->none, delay,
             (Note){.kind = NOTE_TTL, .count = expired, .total = (uint32_t)(ttl_millis / 1000)});
    return delay;
}

void downloads_charge(Account *account) {
    const Explanation *explanation = account->inquiry->explanation;
    const Wall *wall = &explanation->wall;
    Downloads downloads = count_hits(account->inquiry->after);
    int64_t millis = wall->divided ? account->uncharged[PHASE_DOWNLOAD] : downloads.cost.millis;
    int64_t whole = wall->divided ? wall->millis : millis + explanation->reran.millis;
    Diagnosis *delay = diagnose_expiry(account, downloads);
    if (!delay && (millis < SLOW_MILLIS || millis * 4 < whole))
        return;
    if (!delay)
        download_less(account, delay = account_add_delay(account, REASON_SLOW_DOWNLOADS));
    delay->downloads = downloads;
    delay->cost.total.millis = delay->cost.direct.millis = delay->cost.sole.millis =
        downloads.cost.millis;
    if (wall->known && !wall->divided)
        account->uncharged[PHASE_DOWNLOAD] =
            whole ? (int64_t)((double)wall->millis * (double)millis / (double)whole) : 0;
    account_charge(account, PHASE_DOWNLOAD, delay);
}

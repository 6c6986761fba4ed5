// Time lost to Bazel's server: waiting for it, or starting a new one, which knows nothing.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/startup_options.h"
#include "wall.h"

enum { DAY_SECONDS = 24 * 60 * 60 };

static const uint32_t FRESH_KINDS = 1U << CAUSE_OUTPUT_BASE | 1U << CAUSE_NO_BASELINE;

// The command that was running when this one was typed.
static const Build *find_holder(const Account *account) {
    const Build *previous = account_previous(account, NULL);
    Number typed = account->build->wall.start_millis;
    return previous && previous->number && typed.known && previous->wall.start_millis.known &&
                   previous->wall.start_millis.value + previous->wall.millis.value > typed.value
               ? previous
               : NULL;
}

void lock_charge(Account *account) {
    if (account->uncharged[PHASE_LOCK] < NOTICEABLE_MILLIS)
        return;
    Diagnosis *delay = account_add_delay(account, REASON_LOCK_WAIT);
    delay->earlier = find_holder(account);
    account_charge(account, PHASE_LOCK, delay);
}

// A client takes some 20 ms to reach a running server.
static bool seems_restarted(const Account *account) {
    enum { SLOW_START_MILLIS = 700 };
    return account->build->server.restart == RESTART_UNKNOWN &&
           account->uncharged[PHASE_STARTUP] >= SLOW_START_MILLIS;
}

bool server_is_first(const Account *account) {
    Restart restart = account->build->server.restart;
    if (account->build->base_state == BASE_MISSING)
        return true;
    if (restart != RESTART_UNKNOWN && restart != RESTART_NO_SERVER)
        return restart == RESTART_FIRST;
    const Diagnosis *fresh = account_find(account, 1U << CAUSE_OUTPUT_BASE);
    return fresh && fresh->reason != REASON_CLEANED;
}

static void pin_startup_options(Account *account, Diagnosis *delay) {
    vec_each (change, &delay->changes)
        if ((change->before && change->after) || change_option(change)->section ||
            !change_option(change)->source)
            return;
    vec_each (change, &delay->changes)
        remedy_add_line(&account->none, delay, "startup", "", change_value(change));
}

static void keep_server_longer(Account *account, Diagnosis *delay) {
    Arena *arena = account->inquiry->arena;
    Option limit =
        startup_options_find(&account->build->server.earlier_options, "max_idle_secs", arena);
    if (!limit.text || !option_value(&limit))
        return;
    uint32_t seconds = (uint32_t)strtoul(option_value(&limit), NULL, 10);
    note_add(&account->none, delay,
             (Note){.kind = NOTE_IDLE_LIMIT,
                    .count = seconds,
                    .option = arena_copy(arena, &limit, sizeof limit)});
    if (seconds < DAY_SECONDS)
        remedy_add_line(&account->none, delay, "startup", "--max_idle_secs=", "86400");
}

static Diagnosis *add_restart(Account *account, Restart restart) {
    const Build *build = account->build;
    Diagnosis *delay = account_add_delay(account, REASON_SERVER_RESTARTED);
    delay->restart = restart;
    delay->confidence = build->server.restart ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY;
    if (restart == RESTART_IDLE)
        keep_server_longer(account, delay);
    if (restart == RESTART_NEW_OPTIONS) {
        delay->changes = startup_options_compare(&build->server.earlier_options,
                                                 &build->server.options, account->inquiry->arena);
        pin_startup_options(account, delay);
    }
    delay->fingerprint = hash_pair(fingerprint_of(account->inquiry->after, delay),
                                   hash_str(str(restart_name(delay->restart))));
    return delay;
}

// Another Bazel, or another output base, explains the server as well as the actions.
static Diagnosis *find_wider_cause(const Account *account, Restart restart) {
    if (server_is_first(account))
        return account_find(account, FRESH_KINDS | 1U << CAUSE_NEW_TARGET);
    if (restart == RESTART_NEW_VERSION || restart == RESTART_NEW_OPTIONS ||
        restart == RESTART_NO_SERVER)
        return account_find(account, 1U << CAUSE_BAZEL_VERSION);
    return NULL;
}

void server_charge(Account *account) {
    Restart restart = seems_restarted(account) ? RESTART_NO_SERVER : account->build->server.restart;
    bool first = server_is_first(account);
    if (restart <= RESTART_NONE && !first)
        return;
    Diagnosis *diagnosis = find_wider_cause(account, restart);
    Diagnosis ignored = {0};
    if (!diagnosis)
        diagnosis = first ? &ignored : add_restart(account, restart);
    // A new server also checks every file and action, with code that is not compiled yet.
    account_charge(account, PHASE_STARTUP, diagnosis);
    account_charge(account, PHASE_FETCH, diagnosis);
    account_charge(account, PHASE_ANALYSIS, diagnosis);
    account_charge(account, PHASE_OTHER, diagnosis);
    account->is_new_server = true;
}

// A fetch costs time whether or not any action runs for it. That goes to the cause that the
// repository's actions already have, or else to one for each thing that made repositories stale.
#include "../repositories/repositories.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/repository_name.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/rules/file_roles.h"
#include "wall.h"

enum { MOST_CAUSES = 8 };

typedef struct {
    const char *repository;
    const Span *span; // NULL without a profile
    Fetching fetching;
    int64_t millis; // its share of the phase
    bool charged;
} Fetch;

typedef VEC(Fetch) Fetches;

static const Refetch *main_trigger(const Fetch *fetch) {
    return fetch->fetching.triggers.count ? fetch->fetching.triggers.items : NULL;
}

static void add_fetch(Account *account, Fetches *fetches, const char *repository, const Span *span,
                      int64_t millis) {
    vec_push(fetches,
             (Fetch){repository, span, fetching_since(account->inquiry, NULL, str(repository)),
                     millis, false});
}

// Fetches run side by side too.
static void list_timed(Account *account, Fetches *fetches) {
    const Spans *spans = &account->build->wall.fetches;
    int64_t phase = account->uncharged[PHASE_FETCH], sum = 1;
    vec_each (span, spans)
        sum += span->millis;
    double share = (double)phase / (double)(sum > phase ? sum : phase);
    vec_each (span, spans)
        add_fetch(account, fetches, label_bare(str(span->name)).data, span,
                  (int64_t)((double)span->millis * share));
}

// Bazel 0.24 writes no profile, and later commands overwrite those of 6 and 7.
static void list_untimed(Account *account, Fetches *fetches) {
    vec_each (refetch, &account->build->refetches)
        if (refetch->trigger != TRIGGER_NOTHING &&
            (!fetches->count || strcmp(vec_last(fetches)->repository, refetch->repository) != 0))
            add_fetch(account, fetches, refetch->repository, NULL, 0);
}

// Each package that a lock file pins is a change of its own.
static bool same_trigger(const Refetch *a, const Refetch *b) {
    if (!a || !b || a->trigger != b->trigger || a->trigger == TRIGGER_VERSION)
        return false;
    return a->name ? strings_equal(a->name, b->name) : a->before && b->before;
}

static bool sets_variable(const BuildChanges *changes, const char *name) {
    vec_each (change, changes)
        if (change->kind == CHANGE_VARIABLE
                ? strcmp(change->name, name) == 0
                : change->kind == CHANGE_OPTION && change_option(change) &&
                      (option_flag(change_option(change))->traits & FLAG_TAKES_VARIABLE) &&
                      str_is(option_key(change_option(change)), name))
            return true;
    return false;
}

static bool is_about(const Diagnosis *diagnosis, const Fetch *fetch) {
    const Refetch *trigger = main_trigger(fetch);
    const Note *repository = diagnosis_note(diagnosis, NOTE_REPOSITORY);
    if (repository && strcmp(repository->text, fetch->repository) == 0)
        return true;
    if (trigger && trigger->trigger == TRIGGER_VARIABLE &&
        (sets_variable(&diagnosis->options, trigger->name) ||
         sets_variable(&diagnosis->changes, trigger->name)))
        return true;
    if (diagnosis->reason == REASON_BAZEL_VERSION)
        return !trigger || trigger->trigger >= TRIGGER_RULE;
    if (diagnosis_note(diagnosis, NOTE_DETECTED_COMPILER))
        return repository_is_detected_compiler(str(fetch->repository));
    vec_each (refetch, &diagnosis->refetches)
        if (same_trigger(refetch, trigger) || strcmp(refetch->repository, fetch->repository) == 0)
            return true;
    Str name = repository_short_name(str(fetch->repository));
    vec_each (change, &diagnosis->changes)
        if (change->kind == CHANGE_REPOSITORY && change->name[0] == '@' &&
            str_is(name, change->name + 1))
            return true;
    return false;
}

static void charge(Account *account, Fetch *fetch, Diagnosis *diagnosis) {
    diagnosis->wall_millis[PHASE_FETCH] += fetch->millis;
    account->uncharged[PHASE_FETCH] -= fetch->millis;
    fetch->charged = true;
    if (fetch->span && (!diagnosis->fetch || fetch->span->millis > diagnosis->fetch->millis))
        diagnosis->fetch = fetch->span;
}

// Without markers, nothing says which rule reads which variable.
static void suspect_options(Account *account, Diagnosis *delay) {
    const Build *earlier = account_previous(account, NULL);
    Arena *arena = account->inquiry->arena;
    if (!earlier)
        return;
    BuildChanges options = changes_of_options(earlier, account->build, arena);
    vec_each (change, &options)
        if (change->kind == CHANGE_OPTION && strcmp(change->name, "repo_env") == 0)
            arena_push(arena, &delay->options, *change);
    account_compare_with(account, earlier, delay);
    delay->tie = delay->options.count ? TIE_POSSIBLE : TIE_NONE;
}

static void add_delay(Account *account, Fetches *fetches, Fetch *first) {
    Diagnosis *delay = account_add_delay(account, REASON_FETCHED);
    vec_each (fetch, fetches)
        if (!fetch->charged &&
            (fetch == first || same_trigger(main_trigger(first), main_trigger(fetch)))) {
            change_add(&account->none, delay,
                       repository_change(&account->none, str(fetch->repository), &fetch->fetching));
            charge(account, fetch, delay);
        }
    fetching_explain(&account->none, &first->fetching, delay);
    if (!main_trigger(first) && account->build->refetches.known)
        note_add(&account->none, delay, (Note){.kind = NOTE_FIRST_FETCH});
    else if (!main_trigger(first))
        suspect_options(account, delay);
    delay->fingerprint = repositories_fingerprint(delay);
}

static bool is_noticeable(const Account *account, const Fetches *fetches, const Fetch *first) {
    if (!first->span)
        return !account->of_actions.count;
    int64_t together = 0;
    vec_each (fetch, fetches)
        if (!fetch->charged && same_trigger(main_trigger(first), main_trigger(fetch)))
            together += fetch->millis;
    return first->span->millis >= NOTICEABLE_MILLIS || together >= NOTICEABLE_MILLIS;
}

void fetches_charge(Account *account) {
    Fetches fetches = {0};
    if (server_is_first(account))
        return;
    if (account->inquiry->explanation->wall.divided && account->build->wall.fetches.count)
        list_timed(account, &fetches);
    else if (account->build->wall.millis.value >= NOTICEABLE_MILLIS)
        list_untimed(account, &fetches);
    vec_each (fetch, &fetches)
        vec_each (diagnosis, &account->of_actions)
            if (!fetch->charged && is_about(*diagnosis, fetch))
                charge(account, fetch, *diagnosis);
    size_t causes = 0;
    vec_each (fetch, &fetches)
        if (!fetch->charged && is_noticeable(account, &fetches, fetch) && causes++ < MOST_CAUSES)
            add_delay(account, &fetches, fetch);
    vec_close(&fetches);
}

// Divides the wall time into phases, and has each charged.
#include "wall.h"

static void measure(Wall *wall, const Build *build) {
    int64_t sum = 0;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        sum += wall->phases[phase] = phases_millis(&build->wall.phases, phase);
    wall->divided = sum > 0;
    wall->known = wall->divided || build->wall.millis.value > 0;
    wall->millis = build->wall.millis.value > sum ? build->wall.millis.value : sum;
    if (wall->divided)
        wall->phases[PHASE_OTHER] += wall->millis - sum;
}

// A build that is one long chain gains nothing from more cores, and the reverse.
static void find_limit(Wall *wall, const Explanation *explanation) {
    enum { CHAIN_PERCENT = 70 };
    Number chain = explanation->after->build.wall.chain_millis;
    int64_t actions = wall->phases[PHASE_ACTIONS];
    if (actions < NOTICEABLE_MILLIS || actions * 2 < wall->millis || chain.value <= 0 ||
        explanation->reran.spawns < 2)
        return;
    wall->chain_millis = chain.value < wall->millis ? chain.value : wall->millis;
    wall->limit = wall->chain_millis * 100 >= actions * CHAIN_PERCENT ? LIMIT_CHAIN : LIMIT_CORES;
}

static int compare_costs(const void *left, const void *right) {
    const Diagnosis *a = *(Diagnosis *const *)left, *b = *(Diagnosis *const *)right;
    int order = cost_compare(a->cost.total, b->cost.total);
    return order ? order : COMPARE(a, b);
}

static void list_diagnoses(Account *account) {
    Inquiry *inquiry = account->inquiry;
    for (uint32_t i = 0; i < inquiry->group_count; i++) {
        inquiry->diagnoses[i].cost = inquiry->groups[i].cost;
        if (group_is_live(&inquiry->groups[i]))
            vec_push(&account->of_actions, &inquiry->diagnoses[i]);
    }
    vec_each (diagnosis, &inquiry->explanation->diagnoses)
        vec_push(&account->of_actions, diagnosis);
    vec_sort(&account->of_actions, compare_costs);
}

// Actions run side by side, so a cause gets the share of their phase that it has of their time.
static void charge_actions(Account *account) {
    const Explanation *explanation = account->inquiry->explanation;
    Cost all = explanation->reran;
    int64_t phase = account->uncharged[PHASE_ACTIONS];
    if (!explanation->wall.divided)
        phase = explanation->wall.millis - wall_sum(account->uncharged);
    if (all.millis && all.millis < phase)
        phase = all.millis;
    vec_each (diagnosis, &account->of_actions) {
        Cost own = (*diagnosis)->cost.total;
        double share = all.millis   ? (double)own.millis / (double)all.millis
                       : all.spawns ? (double)own.spawns / all.spawns
                                    : 1;
        (*diagnosis)->wall_millis[PHASE_ACTIONS] = phase > 0 ? (int64_t)((double)phase * share) : 0;
    }
}

void wall_account(Inquiry *inquiry) {
    Wall *wall = &inquiry->explanation->wall;
    Account account = {inquiry, &inquiry->after->build, .none = {.inquiry = inquiry}};
    measure(wall, account.build);
    find_limit(wall, inquiry->explanation);
    memcpy(account.uncharged, wall->phases, sizeof wall->phases);
    if (!wall->divided && account.build->analysis_millis.value > 0)
        account.uncharged[PHASE_ANALYSIS] = account.build->analysis_millis.value;
    list_diagnoses(&account);
    charge_actions(&account);
    lock_charge(&account);
    fetches_charge(&account);
    server_charge(&account);
    analysis_charge(&account);
    downloads_charge(&account);
    vec_each (delay, &inquiry->delays)
        if (!delay->fingerprint)
            delay->fingerprint = fingerprint_of(inquiry->after, delay);
    vec_close(&account.of_actions);
}

#include "../past.h"
#include "wall.h"

void account_charge(Account *account, Phase phase, Diagnosis *diagnosis) {
    diagnosis->wall_millis[phase] += account->uncharged[phase];
    account->uncharged[phase] = 0;
}

Diagnosis *account_find(const Account *account, uint32_t kinds) {
    vec_each (diagnosis, &account->of_actions)
        if (kinds >> (*diagnosis)->kind & 1)
            return *diagnosis;
    return NULL;
}

Diagnosis *account_add_delay(Account *account, Reason reason) {
    Inquiry *inquiry = account->inquiry;
    arena_push(inquiry->arena, &inquiry->delays, diagnosis_of(reason));
    return vec_last(&inquiry->delays);
}

const Build *account_previous(const Account *account, const Build *from) {
    const Inquiry *inquiry = account->inquiry;
    if (!past_is_known(inquiry))
        return inquiry->before && !from ? &inquiry->before->build : NULL;
    Timeline past = inquiry->options->timeline;
    const Build *build = from ? from : timeline_find(past, account->build->number);
    for (build = build ? build : past.items + past.count; build > past.items;)
        if (build_same_place(--build, account->build))
            return build;
    return NULL;
}

void account_compare_with(const Account *account, const Build *earlier, Diagnosis *delay) {
    Run before = {.pool = account->inquiry->after->pool, .name = "", .build = *earlier};
    delay->before = arena_copy(account->inquiry->arena, &before, sizeof before);
}

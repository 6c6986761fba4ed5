// Each repository that took a noticeable time to fetch is a cause.
#include "wall.h"

enum { MOST_CAUSES = 8 };

void fetches_charge(Account *account) {
    const Spans *fetches = &account->build->wall.fetches;
    int64_t phase = account->uncharged[PHASE_FETCH], sum = 0;
    if (server_is_first(account))
        return;
    vec_each (fetch, fetches)
        sum += fetch->millis;
    for (size_t i = 0; i < fetches->count && i < MOST_CAUSES; i++) {
        const Span *fetch = &fetches->items[i];
        if (fetch->millis < NOTICEABLE_MILLIS)
            break;
        Diagnosis *delay = account_add_delay(account, REASON_FETCHED);
        delay->fetch = fetch;
        note_add(&account->none, delay, (Note){.kind = NOTE_REPOSITORY, .text = fetch->name});
        // Fetches run side by side too.
        double share = (double)phase / (double)(sum > phase ? sum : phase);
        delay->wall_millis[PHASE_FETCH] = (int64_t)((double)fetch->millis * share);
        account->uncharged[PHASE_FETCH] -= delay->wall_millis[PHASE_FETCH];
    }
}

// Accounts for the wall time. Each phase is charged to the diagnoses that it is due to. Where no
// cause of re-run actions is, it gets a delay: a diagnosis that has time and no actions.
#ifndef BZWHY_CAUSE_WALL_WALL_H
#define BZWHY_CAUSE_WALL_WALL_H

#include "../evidence/evidence.h"

typedef struct {
    Inquiry *inquiry;
    const Build *build;          // AFTER's
    Group none;                  // for what wants a group
    VEC(Diagnosis *) of_actions; // costliest first
    int64_t uncharged[PHASE_COUNT];
    bool is_new_server;
} Account;

// account.c

// Moves what is left of a phase to the diagnosis.
void account_charge(Account *account, Phase phase, Diagnosis *diagnosis);
// The costliest cause of actions that is of one of `kinds`, which has a bit for each; or NULL.
Diagnosis *account_find(const Account *account, uint32_t kinds);
// Valid until the next is added.
Diagnosis *account_add_delay(Account *account, Reason reason);
// The commands before AFTER in its output base, the latest first. `from` starts as NULL.
const Build *account_previous(const Account *account, const Build *from);

// Makes one of those the delay's `before`.
void account_compare_with(const Account *account, const Build *earlier, Diagnosis *delay);

// Earlier ones take their phases first.
void lock_charge(Account *account);
void fetches_charge(Account *account);
void server_charge(Account *account);
void analysis_charge(Account *account);
void downloads_charge(Account *account);

// Whether the output base had nothing to reuse, so that it is no news that all was done anew.
bool server_is_first(const Account *account);

#endif

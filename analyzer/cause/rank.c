// Puts the costliest diagnosis first, drops those that cost nothing, and prices the rest.
#include "inquiry.h"

typedef struct {
    int64_t wall_millis;
    Cost cost;
    bool leads;
    uint32_t index;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    int order = COMPARE(b->wall_millis, a->wall_millis);
    order = order ? order : cost_compare(a->cost, b->cost);
    order = order ? order : COMPARE(b->leads, a->leads);
    return order ? order : COMPARE(a->index, b->index);
}

// The groups worth reporting: with --target, only those that reached it.
static uint64_t find_wanted(const Inquiry *inquiry) {
    uint64_t wanted = 0;
    for (size_t i = 0; i < inquiry->action_count; i++)
        if (inquiry->actions[i].reran &&
            (!inquiry->explanation->target || inquiry->actions[i].selected))
            wanted |= inquiry->reach[i].total;
    return wanted;
}

typedef struct {
    Id mnemonic;
    Cost cost;
} Tally;

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    return a->cost.spawns != b->cost.spawns ? COMPARE(b->cost.spawns, a->cost.spawns)
                                            : COMPARE(a->mnemonic, b->mnemonic);
}

// The most numerous first, and of equals the one that the log has first.
static Shares count_mnemonics(const Group *group) {
    VEC(Tally) tallies = {0};
    Indexes tally_by_mnemonic = {0};
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Spawn *spawn = group_action(group, i)->spawn;
        uint32_t *index = indexes_at(&tally_by_mnemonic, spawn->mnemonic);
        if (!*index) {
            vec_push(&tallies, (Tally){.mnemonic = spawn->mnemonic});
            *index = (uint32_t)tallies.count;
        }
        if (tallies.items)
            cost_add(&tallies.items[*index - 1].cost, spawn);
    }
    vec_sort(&tallies, compare_tallies);
    Shares shares = {0};
    vec_each (tally, &tallies) {
        Share share = {.name = run_text(group->inquiry->after, tally->mnemonic),
                       .cost = tally->cost};
        arena_push(group->inquiry->arena, &shares, share);
    }
    vec_close(&tally_by_mnemonic);
    vec_close(&tallies);
    return shares;
}

static uint32_t find_overlap(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    uint32_t shared[MOST_GROUPS] = {0}, most = 0;
    for (size_t i = 0; i < inquiry->action_count; i++)
        if (inquiry->actions[i].reran && (inquiry->reach[i].total & group_bit(group)))
            for (uint64_t others = inquiry->reach[i].total & ~group_bit(group); others;)
                shared[bits_take(&others)]++;
    for (uint32_t i = 1; i < MOST_GROUPS; i++)
        most = shared[i] > shared[most] ? i : most;
    return most;
}

void diagnoses_rank(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    uint64_t wanted = find_wanted(inquiry);
    uint32_t count = inquiry->group_count;
    Ranked ranked[MOST_GROUPS];
    // Beside a lost output base, whatever else changed does not matter.
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){
            explanation->wall.known ? wall_sum(inquiry->diagnoses[i].wall_millis) : 0,
            inquiry->groups[i].cost.total, inquiry->groups[i].kind == CAUSE_OUTPUT_BASE, i};
    qsort(ranked, count, sizeof *ranked, compare_ranked);

    // The others go to the end. They keep their bits, so that `sole` stays true under --target.
    uint32_t place_of[MOST_GROUPS], kept = 0, last = count;
    for (const Ranked *each = ranked; each < ranked + count; each++) {
        bool keep = group_is_live(&inquiry->groups[each->index]) && (wanted >> each->index & 1);
        place_of[each->index] = keep ? kept++ : --last;
        if (keep)
            arena_push(inquiry->arena, &explanation->diagnoses, inquiry->diagnoses[each->index]);
    }
    vec_each (finding, &inquiry->findings)
        finding->group = place_of[finding->group];
    groups_tally(inquiry);

    for (uint32_t i = 0; i < kept; i++) {
        Diagnosis *diagnosis = &explanation->diagnoses.items[i];
        diagnosis->cost = inquiry->groups[i].cost;
        diagnosis->mnemonics = count_mnemonics(&inquiry->groups[i]);
        diagnosis->overlap = find_overlap(&inquiry->groups[i]);
    }
}

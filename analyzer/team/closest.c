#include "bzwhy/team/closest.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/team/abstract.h"

enum { UNRELATED = INT32_MAX, MOST_FAILURES = 3 };
enum { SOUGHT = 1, FOUND };

typedef struct {
    const Abstract *abstract;
    int64_t ranks[5]; // lower is closer, and the first that differs decides
    int64_t distance;
} Candidate;

typedef VEC(Candidate) Candidates;

const char *closest_name(const Abstract *abstract, Arena *arena) {
    return arena_printf(arena, "%s %.8s", abstract->name, abstract->id);
}

static int compare_candidates(const void *a, const void *b) {
    const int64_t *x = ((const Candidate *)a)->ranks, *y = ((const Candidate *)b)->ranks;
    size_t i = 0;
    while (i < 4 && x[i] == y[i])
        i++;
    return COMPARE(x[i], y[i]);
}

static Candidate rank(const ClosestRequest *request, const Abstract *other, const Map *distances) {
    const Abstract *own = request->own;
    uint32_t related = map_get(distances, hash_str(str(other->commit)));
    int64_t distance = related ? related - 1 : UNRELATED, unlike = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        unlike += own->sketch[i] != other->sketch[i];
    bool other_job = own->intent != other->intent;
    if (request->among_peers)
        return (Candidate){
            other,
            {other_job, distance, unlike, own->setup != other->setup, -other->finished},
            distance};
    // Only a build that uploads can give hits.
    return (Candidate){
        other,
        {!other->uploads, distance, related ? 0 : unlike, other_job, -other->finished},
        distance};
}

static void list_candidates(const ClosestRequest *request, Candidates *candidates) {
    const Abstract *own = request->own;
    Map distances = {0};
    for (uint32_t i = 0; i < request->ancestors.count; i++)
        *map_slot(&distances, hash_str(str(request->ancestors.items[i]))) = i + 2;
    if (*own->commit)
        *map_slot(&distances, hash_str(str(own->commit))) = 1;
    vec_each (other, request->abstracts)
        if (abstract_spawns(other) && other->origin != own->origin &&
            (!request->among_peers || other->finished <= own->finished))
            vec_push(candidates, rank(request, other, &distances));
    vec_sort(candidates, compare_candidates);
    map_close(&distances);
}

// How many spawns a build of the closest's job has if it starts from nothing, less a margin.
static uint32_t count_of_full_build(const Candidates *candidates) {
    enum { RECENT = 200 };
    uint32_t most = 0;
    for (size_t i = 0; i < candidates->count && i < RECENT; i++) {
        const Abstract *each = candidates->items[i].abstract;
        if (each->intent == candidates->items->abstract->intent && abstract_spawns(each) > most)
            most = abstract_spawns(each);
    }
    return most - most / 4;
}

// Moves the first outputs of its spawns from one state to the next. Returns how many it moved.
static size_t advance_outputs(Map *outputs, const Run *run, uint32_t from) {
    size_t moved = 0;
    vec_each (spawn, &run->spawns) {
        if (!spawn->outputs.count || (!from && spawn->cache_hit) ||
            map_get(outputs, spawn->outputs.items[0]) != from)
            continue;
        *map_slot(outputs, spawn->outputs.items[0]) = from + 1;
        moved++;
    }
    return moved;
}

static void load_candidates(const ClosestRequest *request, const Candidates *candidates,
                            Closest *closest, Runs *runs, Error *error) {
    Map outputs = {0};
    size_t sought = advance_outputs(&outputs, request->run, 0), loads = 0, failures = 0;
    uint32_t full = count_of_full_build(candidates);
    vec_each (candidate, candidates) {
        const Abstract *abstract = candidate->abstract;
        bool is_full = abstract_spawns(abstract) >= full;
        if (!is_full && loads + 1 >= ABSTRACT_BASELINE_LIMIT)
            continue;
        Run *run = runs_add(runs, request->run->pool, "");
        run->name = closest_name(abstract, &run->arena);
        bool loaded = request->source.load(request->source.context, abstract, run, error);
        size_t found = loaded ? advance_outputs(&outputs, run, SOUGHT) : 0;
        loads += loaded;
        sought -= found;
        if (loaded && runs->count == 1)
            closest->kinship = candidate->distance == UNRELATED ? KIN_SOURCES
                               : candidate->distance            ? KIN_ANCESTOR
                                                                : KIN_SAME_COMMIT;
        if (loaded && (found || is_full || runs->count == 1 || !request->run->spawns.count))
            vec_push(&closest->abstracts, abstract);
        else
            run_close(&vec_pop(runs));
        if (loaded ? is_full || (!sought && request->run->spawns.count)
                   : ++failures == MOST_FAILURES)
            break;
    }
    map_close(&outputs);
}

bool closest_load(const ClosestRequest *request, Closest *closest, Runs *runs, Error *error) {
    Candidates candidates = {0};
    *closest = (Closest){0};
    error_write(error, "no other published build has any action");
    list_candidates(request, &candidates);
    load_candidates(request, &candidates, closest, runs, error);
    vec_close(&candidates);
    for (size_t i = 0, j = runs->count; i + 1 < j--; i++) {
        Run run = runs->items[i];
        runs->items[i] = runs->items[j];
        runs->items[j] = run;
        const Abstract *abstract = closest->abstracts.items[i];
        closest->abstracts.items[i] = closest->abstracts.items[j];
        closest->abstracts.items[j] = abstract;
    }
    return runs->count > 0;
}

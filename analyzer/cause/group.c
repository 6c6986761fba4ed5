// Gathers findings into causes: one for each thing that a person would say had changed.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "describe.h"

typedef struct {
    CauseKind kind;
    Cost cost; // of the first spawn of each finding, for each spawn that has it
    uint32_t index;
} Group;

// Findings with one topic are one change, whatever values it takes in each spawn.
static uint64_t topic_of(const Run *run, const Finding *finding) {
    const Difference *what = &finding->what;
    if (what->kind == DIFFERENCE_ENV || what->kind == DIFFERENCE_PLATFORM)
        return map_pair(what->kind, what->name);
    if (what->kind != DIFFERENCE_ARGUMENT)
        return 0;
    Str flag = run_str(run, what->before == ABSENT ? what->after : what->before);
    Str name = str_cut(&flag, '=');
    // These are lists, which different settings add to.
    bool takes_one_value = flag.size && !str_starts_one_of(name, "-W -fsanitize");
    return takes_one_value ? hash_bytes(name.data, name.size) : 0;
}

// Gives findings of one topic one scope: all the spawns that any of them is in.
static void share_scopes(Inquiry *inquiry) {
    Map index_by_topic = {0};
    Indexes topic_by_finding = {0}, last_spawn = {0};
    vec_each (finding, &inquiry->findings) {
        uint64_t topic = topic_of(inquiry->after, finding);
        uint32_t *index = topic ? map_slot(&index_by_topic, topic) : NULL;
        if (index && !*index)
            *index = (uint32_t)index_by_topic.count;
        vec_push(&topic_by_finding, index ? *index : 0);
    }
    uint64_t *scopes = memory_alloc(index_by_topic.count + 1, sizeof *scopes);
    for (uint32_t spawn = 0; spawn < inquiry->after->spawns.count; spawn++)
        vec_each (finding, &inquiry->blames[spawn].findings) {
            uint32_t topic = *indexes_at(&topic_by_finding, *finding);
            if (indexes_visit(&last_spawn, topic, spawn + 1))
                scopes[topic] += hash_pair(0, spawn);
        }
    for (size_t i = 0; i < topic_by_finding.count; i++)
        if (topic_by_finding.items[i])
            inquiry->findings.items[i].scope = scopes[topic_by_finding.items[i]];
    free(scopes);
    map_close(&index_by_topic);
    vec_close(&topic_by_finding);
    vec_close(&last_spawn);
}

// What findings of one kind must share to be one cause.
static uint64_t group_key(const Run *run, const Finding *finding) {
    const Spawn *spawn = &run->spawns.items[finding->spawn];
    const Difference *what = &finding->what;
    switch (finding->kind) {
    case CAUSE_FLAG:
        return finding->scope + (what->kind == DIFFERENCE_SETTING);
    case CAUSE_ENV:
    case CAUSE_PLATFORM:
        return finding->scope;
    case CAUSE_SOURCE: {
        // Files that came or went stay apart until it is clear that no toolchain brought them.
        Str repository = path_repository(run_str(run, what->name));
        bool edited = what->before != ABSENT && what->after != ABSENT;
        return edited ? hash_bytes(repository.data, repository.size) : 0;
    }
    case CAUSE_CONFIGURATION:
        return configuration_is_tool(run_str(run, what->after));
    case CAUSE_STAMP:
        return stamp_is_volatile(run_str(run, what->name));
    case CAUSE_PARAM_FILE:
        return spawn->mnemonic;
    case CAUSE_NONDETERMINISTIC: {
        // Genrules share a mnemonic and nothing else.
        bool generic = str_is_one_of(run_str(run, spawn->mnemonic), "Genrule Action");
        return map_pair(what->kind, generic ? finding->spawn | 1U << 31 : spawn->mnemonic);
    }
    case CAUSE_SAME_KEY:
        return what->kind;
    default:
        return 0;
    }
}

static int compare_groups(const void *left, const void *right) {
    const Group *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : COMPARE(a->index, b->index);
}

// The sum over all kinds leaves room below MOST_CAUSES for the steps that add causes.
static size_t most_causes_of(CauseKind kind) {
    return kind == CAUSE_FLAG ? 10 : kind == CAUSE_PLATFORM || kind == CAUSE_PARAM_FILE ? 4 : 6;
}

void findings_group(Inquiry *inquiry) {
    const Run *run = inquiry->after;
    VEC(Group) groups = {0};
    Map group_by_key = {0};
    share_scopes(inquiry);
    vec_each (finding, &inquiry->findings) {
        uint32_t *slot = map_slot(&group_by_key, hash_pair(finding->kind, group_key(run, finding)));
        if (!*slot) {
            vec_push(&groups, (Group){.kind = finding->kind, .index = (uint32_t)groups.count});
            *slot = (uint32_t)groups.count;
        }
        finding->cause = *slot - 1;
        uint32_t spawns = finding->spawns ? finding->spawns : 1;
        Cost cost = {spawns, spawns * run->spawns.items[finding->spawn].millis};
        if (groups.items && cost_compare(cost, groups.items[finding->cause].cost) < 0)
            groups.items[finding->cause].cost = cost;
    }

    // The cheapest groups of a kind share its last cause.
    Indexes cause_by_group = {0};
    size_t causes_of[CAUSE_KIND_COUNT] = {0};
    uint32_t last_of[CAUSE_KIND_COUNT] = {0};
    vec_sort(&groups, compare_groups);
    vec_each (group, &groups) {
        if (causes_of[group->kind]++ < most_causes_of(group->kind)) {
            last_of[group->kind] = (uint32_t)inquiry->report->causes.count;
            inquiry_add_cause(inquiry, group->kind);
        }
        *indexes_at(&cause_by_group, group->index) = last_of[group->kind];
    }
    vec_each (finding, &inquiry->findings)
        finding->cause = *indexes_at(&cause_by_group, finding->cause);
    vec_close(&cause_by_group);
    vec_close(&groups);
    map_close(&group_by_key);
    inquiry_tally(inquiry);
}

// Gathers findings into groups: one for each thing that a person would say had changed.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

typedef struct {
    CauseKind kind;
    Cost cost; // of the first spawn of each finding, for each spawn that has it
    uint32_t index;
} Cluster;

// Findings with one topic are one change, whatever values it takes in each spawn.
static uint64_t topic_of(const Run *run, const Finding *finding) {
    const Difference *what = &finding->what;
    if (finding->update)
        return 0;
    if (what->kind == DIFFERENCE_ENV || what->kind == DIFFERENCE_PLATFORM)
        return map_pair(what->kind, what->name);
    if (what->kind != DIFFERENCE_ARGUMENT)
        return 0;
    Str flag = run_str(run, what->before == ABSENT ? what->after : what->before);
    bool joined = str_starts(flag, "-") && str_contains(flag, " ") &&
                  !(spawn_type(run, &run->spawns.items[finding->spawn])->traits & ACTION_C_FAMILY);
    return joined || c_flag_has_one_value(flag) ? hash_str(c_flag_name(flag)) : 0;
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

// What findings of one kind must share to be one group.
static uint64_t group_key(const Run *run, const Finding *finding) {
    const Spawn *spawn = &run->spawns.items[finding->spawn];
    const Difference *what = &finding->what;
    switch (finding->kind) {
    case CAUSE_FLAG:
        return finding->scope + (what->kind == DIFFERENCE_SETTING);
    case CAUSE_ENV:
    case CAUSE_PLATFORM:
    case CAUSE_REPOSITORY:
        return finding->scope;
    case CAUSE_SOURCE: {
        // Files that came or went stay apart until it is clear that no toolchain brought them.
        Str repository = path_repository(run_str(run, what->name));
        bool edited = !CAME_OR_WENT(what);
        return edited ? hash_str(repository) : 0;
    }
    case CAUSE_CONFIGURATION:
        return configuration_is_tool(run_str(run, what->after));
    case CAUSE_STAMP:
        // Files that came or went are stamping being turned on or off.
        return CAME_OR_WENT(what) ? STAMP_REDACTED : file_stamp(run_str(run, what->name));
    case CAUSE_GENERATED:
        return what->kind == DIFFERENCE_LAUNCHER;
    case CAUSE_DEPENDENCY:
        return !CAME_OR_WENT(what);
    case CAUSE_PARAM_FILE:
        return spawn->mnemonic;
    case CAUSE_NONDETERMINISTIC: {
        bool generic = spawn_type(run, spawn)->traits & ACTION_ANY_COMMAND;
        return map_pair(what->kind, generic ? finding->spawn | 1U << 31 : spawn->mnemonic);
    }
    case CAUSE_OUTPUT_BASE:
        return finding->spawn;
    case CAUSE_TOOLCHAIN:
        return what->kind == DIFFERENCE_SYSTEM_FILE;
    case CAUSE_SAME_KEY:
        return what->kind;
    default:
        return 0;
    }
}

static int compare_clusters(const void *left, const void *right) {
    const Cluster *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : COMPARE(a->index, b->index);
}

static size_t most_groups_of(CauseKind kind) {
    return kind == CAUSE_FLAG ? 10 : kind == CAUSE_PLATFORM || kind == CAUSE_PARAM_FILE ? 4 : 6;
}

void findings_group(Inquiry *inquiry) {
    const Run *run = inquiry->after;
    VEC(Cluster) clusters = {0};
    Map cluster_by_key = {0};
    share_scopes(inquiry);
    vec_each (finding, &inquiry->findings) {
        uint32_t *slot =
            map_slot(&cluster_by_key, hash_pair(finding->kind, group_key(run, finding)));
        if (!*slot) {
            vec_push(&clusters,
                     (Cluster){.kind = finding->kind, .index = (uint32_t)clusters.count});
            *slot = (uint32_t)clusters.count;
        }
        finding->group = *slot - 1;
        uint32_t spawns = finding->spawns ? finding->spawns : 1;
        Cost cost = {spawns, spawns * run->spawns.items[finding->spawn].millis};
        if (clusters.items && cost_compare(cost, clusters.items[finding->group].cost) < 0)
            clusters.items[finding->group].cost = cost;
    }

    // The cheapest clusters of a kind share its last group. Each kind is sure of one.
    Indexes group_by_cluster = {0};
    size_t groups_of[CAUSE_KIND_COUNT] = {0}, spare = MOST_GROUPS - CAUSE_KIND_COUNT;
    uint32_t last_of[CAUSE_KIND_COUNT] = {0};
    vec_sort(&clusters, compare_clusters);
    vec_each (cluster, &clusters) {
        size_t earlier = groups_of[cluster->kind]++;
        if (!earlier || (spare && earlier < most_groups_of(cluster->kind))) {
            spare -= earlier > 0;
            last_of[cluster->kind] = inquiry->group_count;
            inquiry->groups[inquiry->group_count++] =
                (Group){.inquiry = inquiry, .kind = cluster->kind};
        }
        *indexes_at(&group_by_cluster, cluster->index) = last_of[cluster->kind];
    }
    vec_each (finding, &inquiry->findings)
        finding->group = *indexes_at(&group_by_cluster, finding->group);
    vec_close(&group_by_cluster);
    vec_close(&clusters);
    map_close(&cluster_by_key);
    groups_tally(inquiry);
}

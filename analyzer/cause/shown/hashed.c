// Something changed of which the evidence holds only a hash, or Bazel's word for it.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

static Str package_of(const Run *run, const Spawn *spawn) {
    Str label = run_str(run, spawn->label);
    Str package = label.size
                      ? str_cut(&label, ':')
                      : path_directory(path_short(run_str(run, spawn_main_output(run, spawn))));
    str_skip(&package, "//");
    return package;
}

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->configuration, b->configuration);
}

static Shares share_by_package(const Group *group) {
    const Run *run = group->inquiry->after;
    Arena *arena = group->inquiry->arena;
    Shares shares = {0};
    Map by_name = {0};
    for (size_t i = 0; i < group->spawns.count && group->spawns.count > 1; i++) {
        const Spawn *spawn = group_action(group, i)->spawn;
        Str configuration = spawn_configuration(run, spawn), package = package_of(run, spawn);
        if (!configuration.size)
            continue;
        uint32_t *slot = map_slot(&by_name, hash_pair(hash_str(configuration), hash_str(package)));
        if (!*slot) {
            arena_push(arena, &shares,
                       (Share){.name = arena_str(arena, package),
                               .configuration = arena_str(arena, configuration)});
            *slot = (uint32_t)shares.count;
        }
        if (shares.items)
            cost_add(&shares.items[*slot - 1].cost, spawn);
    }
    map_close(&by_name);
    vec_sort(&shares, compare_shares);
    return shares;
}

// Turns a count for each set into one for each file, and frees it.
static uint32_t *count_by_file(const Run *run, uint32_t *by_set) {
    uint32_t *by_file = memory_alloc(run->files.count, sizeof *by_file);
    for (size_t i = run->sets.count; i--;) {
        vec_each (member, &run->sets.items[i].sets)
            by_set[*member] += by_set[i];
        vec_each (file, &run->sets.items[i].files)
            by_file[*file] += by_set[i];
    }
    free(by_set);
    return by_file;
}

// For each file, how many of the group's spawns include it; 0 if one that did not run does too.
static uint32_t *count_readers(const Group *group, uint32_t *compiles) {
    const Run *run = group->inquiry->after;
    uint32_t *ran = memory_alloc(run->sets.count, sizeof *ran);
    uint32_t *spared = memory_alloc(run->sets.count, sizeof *spared);
    Map configurations = {0};
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Spawn *spawn = group_action(group, i)->spawn;
        *map_slot(&configurations, hash_str(spawn_configuration(run, spawn))) = true;
        *compiles += spawn_compiles_c(run, spawn);
        ran[spawn->inputs]++;
    }
    vec_each (action, &group->inquiry->explanation->actions) {
        Str configuration = action->reran ? str("") : spawn_configuration(run, action->spawn);
        if (configuration.size && map_get(&configurations, hash_str(configuration)))
            spared[action->spawn->inputs]++;
    }
    map_close(&configurations);
    uint32_t *readers = count_by_file(run, ran), *spared_readers = count_by_file(run, spared);
    for (size_t i = 0; i < run->files.count; i++)
        readers[i] = spared_readers[i] ? 0 : readers[i];
    free(spared_readers);
    return readers;
}

// An action cache lists the headers that each compile included.
static void note_suspect_headers(const Group *group, Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    Note note = {.kind = NOTE_SUSPECT_HEADERS};
    uint32_t *readers = count_readers(group, &note.total);
    for (size_t i = 0; i < run->files.count; i++) {
        Str path = run_str(run, run->files.items[i].path);
        if (readers[i] < 2 || readers[i] < note.count || path_is_output(path) ||
            repository_is_bazels_own(path_repository(path)))
            continue;
        note.names.count = readers[i] > note.count ? 0 : note.names.count;
        note.count = readers[i];
        arena_push(group->inquiry->arena, &note.names, path.data);
    }
    free(readers);
    if (note.names.count && note.count * 2 > note.total)
        note_add(group, diagnosis, note);
}

// Whether build events rule out the options, the shell and Bazel itself.
static bool has_same_settings(const Inquiry *inquiry) {
    const Build *now = &inquiry->after->build,
                *then = inquiry->before ? &inquiry->before->build : NULL;
    return then && now->shell.known && now->bazel_version &&
           variables_equal(&then->shell, &now->shell) &&
           strings_equal(then->bazel_version, now->bazel_version) && changes_no_option(then, now);
}

Diagnosis hashed_diagnose(const Group *group) {
    unsigned lacks = group->inquiry->after->lacks;
    if (group->kind == CAUSE_UNKNOWN && !(lacks & (LACKS_COMMANDS | LACKS_INPUTS)))
        return proposal_start(group, REASON_HIDDEN_KEY);
    Diagnosis diagnosis = proposal_start(group, REASON_HASHED_CHANGE);
    diagnosis.kind = group->kind;
    diagnosis.confidence = group->kind == CAUSE_UNKNOWN ? CONFIDENCE_POSSIBLE : CONFIDENCE_LIKELY;
    diagnosis.remedy.kind = REMEDY_RECORD_LOGS;
    diagnosis.packages = share_by_package(group);
    if ((lacks & LACKS_COMMANDS) && has_same_settings(group->inquiry))
        note_add(group, &diagnosis, (Note){.kind = NOTE_SAME_SETTINGS});
    if ((lacks & LACKS_EVENTS) && (group->kind == CAUSE_INPUTS || group->kind == CAUSE_UNKNOWN))
        note_suspect_headers(group, &diagnosis);
    return diagnosis;
}

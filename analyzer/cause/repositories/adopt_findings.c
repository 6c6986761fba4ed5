// Makes the findings that an update explains that update's.
#include "../findings/findings.h"
#include "../past.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "repositories.h"

static const Update *update_at(const Updates *updates, uint32_t number) {
    return &updates->inquiry->updates.items[number - 1];
}

static uint32_t if_it_moves(const Updates *updates, uint32_t number) {
    return number && update_moves_files(update_at(updates, number)) ? number : 0;
}

static uint32_t update_of_spawn(Updates *updates, uint32_t spawn) {
    const Run *run = updates->inquiry->after;
    return updates_lookup(updates, run_str(run, spawn_main_output(run, &run->spawns.items[spawn])));
}

// Paths are cut out of whatever surrounds them: "--extern=a=bazel-out/…", "@@zlib+//:z".
static uint32_t update_in_text(Updates *updates, Id id) {
    static const char separators[] = " \t\n=:,;'\"";
    Text path = {0};
    uint32_t update = 0;
    for (const char *at = id == ABSENT ? "" : run_text(updates->inquiry->after, id); *at && !update;
         at += strspn(at, separators)) {
        Str word = {at, strcspn(at, separators)};
        at += word.size;
        text_truncate(&path, 0);
        if (str_skip_past(&word, "external/") || str_skip(&word, "@@") || str_skip(&word, "@"))
            text_add(&path, str("external/"));
        text_add(&path, word);
        update = if_it_moves(updates, updates_lookup(updates, text_str(&path)));
    }
    text_close(&path);
    return update;
}

static uint32_t find_update(Updates *updates, const Finding *finding) {
    const Difference *what = &finding->what;
    if (finding->kind == CAUSE_TOOLCHAIN || finding->kind == CAUSE_STAMP)
        return 0;
    if (what->kind == DIFFERENCE_INPUT)
        return updates_lookup(updates, run_str(updates->inquiry->after, what->name));
    if (finding->kind == CAUSE_NEW_TARGET)
        return update_of_spawn(updates, finding->spawn);
    if (finding->kind == CAUSE_NO_BASELINE)
        return if_it_moves(updates, update_of_spawn(updates, finding->spawn));
    if (finding->kind != CAUSE_FLAG && finding->kind != CAUSE_ENV &&
        finding->kind != CAUSE_DEPENDENCY)
        return 0;
    uint32_t update = update_in_text(updates, what->after);
    return update ? update : update_in_text(updates, what->before);
}

static bool is_external(const Run *run, Id path) {
    return path_repository(run_str(run, path)).size > 0;
}

// A new version may need other packages. From the last action to the first, so that each new
// action of those is reached before its turn.
static void adopt_brought(Updates *updates) {
    Inquiry *inquiry = updates->inquiry;
    const Run *run = inquiry->after;
    Indexes update_by_path = {0};
    SetWalk walk = {0};
    set_walk_restart(&walk, run);
    for (uint32_t i = inquiry->action_count; i-- > 0;) {
        const Spawn *spawn = &run->spawns.items[i];
        uint32_t update = update_of_spawn(updates, i);
        if (!update && !inquiry->actions[i].baseline &&
            is_external(run, spawn_main_output(run, spawn)))
            vec_each (output, &spawn->outputs)
                update = update ? update : *indexes_at(&update_by_path, *output);
        if (!update)
            continue;
        vec_each (index, &inquiry->blames[i].findings) {
            Finding *finding = &inquiry->findings.items[*index];
            if (!finding->update && finding->kind == CAUSE_NEW_TARGET)
                finding->update = update;
        }
        const Indexes *files = set_walk_files(&walk, spawn->inputs);
        vec_each (file, files)
            *indexes_at(&update_by_path, run->files.items[*file].path) = update;
    }
    vec_each (finding, &inquiry->findings) {
        const Difference *what = &finding->what;
        bool joined = what->kind == DIFFERENCE_INPUT && finding->kind == CAUSE_SOURCE &&
                      CAME_OR_WENT(what) && is_external(run, what->name);
        if (!finding->update && (joined || finding->kind == CAUSE_DEPENDENCY))
            finding->update = update_of_spawn(updates, finding->spawn);
    }
    set_walk_close(&walk);
    vec_close(&update_by_path);
}

// A dependency's own BUILD files change with it. A flag is theirs if only its actions have it,
// while another action of that kind shows that no option gave it to all.
static void adopt_own_flags(Updates *updates) {
    Inquiry *inquiry = updates->inquiry;
    Indexes owner_by_finding = {0}, runs_elsewhere = {0};
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        uint32_t update = update_of_spawn(updates, i);
        if (!update && action->baseline)
            *indexes_at(&runs_elsewhere, action->spawn->mnemonic * 2 + action->builds_tool) = true;
        vec_each (index, &inquiry->blames[i].findings) {
            uint32_t *owner = indexes_at(&owner_by_finding, *index);
            *owner = update && (!*owner || *owner == update) ? update : ABSENT;
        }
    }
    vec_each (finding, &inquiry->findings) {
        const Action *action = &inquiry->actions[finding->spawn];
        uint32_t owner =
            *indexes_at(&owner_by_finding, (size_t)(finding - inquiry->findings.items));
        if ((finding->kind == CAUSE_FLAG || finding->kind == CAUSE_ENV) && !finding->update &&
            owner != ABSENT &&
            *indexes_at(&runs_elsewhere, action->spawn->mnemonic * 2 + action->builds_tool))
            finding->update = owner;
    }
    vec_close(&owner_by_finding);
    vec_close(&runs_elsewhere);
}

// Launchers, manifests and param files list paths, and no logged action writes them.
static void adopt_listings(Updates *updates) {
    Inquiry *inquiry = updates->inquiry;
    uint64_t *bits = memory_alloc(inquiry->findings.count, sizeof *bits);
    uint32_t update_by_bit[64], taken = 0;
    Indexes bit_by_update = {0};
    vec_each (finding, &inquiry->findings) {
        if (!if_it_moves(updates, finding->update))
            continue;
        uint32_t *bit = indexes_at(&bit_by_update, finding->update);
        if (!*bit && taken < COUNT_OF(update_by_bit))
            update_by_bit[taken++] = finding->update;
        *bit = *bit ? *bit : taken;
        bits[finding - inquiry->findings.items] = UINT64_C(1) << (*bit - 1);
    }
    spread_findings(inquiry, bits, inquiry->reach);
    vec_each (finding, &inquiry->findings) {
        uint64_t reached = inquiry->reach[finding->spawn].total;
        if (reached && !finding->update &&
            (finding->kind == CAUSE_GENERATED || finding->kind == CAUSE_PARAM_FILE))
            finding->update = update_by_bit[bits_take(&reached)];
    }
    vec_close(&bit_by_update);
    free(bits);
}

// Renames are one cause, and so are the repositories that one variable fetched again.
static uint64_t topic_of(const Updates *updates, const Finding *finding) {
    const Inquiry *inquiry = updates->inquiry;
    const Update *update = update_at(updates, finding->update);
    if (update->same_files)
        return UINT32_MAX;
    Fetching fetching =
        fetching_since(inquiry, past_baseline(inquiry, &inquiry->actions[finding->spawn]),
                       run_str(inquiry->after, update->repository));
    const Refetch *first = fetching.triggers.items;
    return first && first->trigger == TRIGGER_VARIABLE && !update->package
               ? hash_str(str(first->name))
               : finding->update;
}

void findings_adopt(Inquiry *inquiry) {
    Updates updates = {.inquiry = inquiry};
    updates_find(&updates);
    if (inquiry->updates.count) {
        vec_each (finding, &inquiry->findings)
            finding->update = find_update(&updates, finding);
        adopt_brought(&updates);
        adopt_own_flags(&updates);
        adopt_listings(&updates);
    }
    vec_each (finding, &inquiry->findings) {
        if (!finding->update)
            continue;
        Update *update = &inquiry->updates.items[finding->update - 1];
        update->topic = update->topic ? update->topic : topic_of(&updates, finding);
        finding->kind = CAUSE_REPOSITORY;
        finding->scope = update->topic;
    }
    updates_close(&updates);
}

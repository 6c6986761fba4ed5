// Writes the baselines as Runs: one for each earlier build, with its copy of the actions that it
// last ran. The two copies of an action differ just where its Baseline says.
#include "baselines.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/rules/spawn.h"

// One Run's side of the comparison.
typedef struct {
    Run *run;
    // Of whatever differs. Each side has its own, so that each build's options are a cause apart.
    Id digest, unsure_digest;
    Map file_by_path; // index
    Map set_by_key;   // index
} Side;

typedef struct {
    Comparing *comparing;
    Side after, *sides; // the latter for each Earlier
    Id same;
    Indexes files;
} Writer;

static uint32_t file_at(Side *side, Id path) {
    uint32_t *known = map_slot(&side->file_by_path, path);
    if (!*known)
        *known = run_add_file(side->run, (File){.path = path, .digest = side->digest});
    return *known;
}

static void push_edit(Writer *writer, Side *side, uint32_t index) {
    const Edit *edit = &writer->comparing->edits.items[index];
    if (!edit->removed || side != &writer->after)
        vec_push(&writer->files, file_at(side, pool_intern(side->run->pool, str(edit->path))));
}

static uint32_t take_set(Writer *writer, Side *side, uint32_t member) {
    FileSet set = {.files = run_list(side->run, writer->files.items, writer->files.count),
                   .sets = run_list(side->run, &member, member != 0)};
    writer->files.count = 0;
    return set.files.count ? run_add_set(side->run, set) : member;
}

// Thousands of actions may have the same thousands of suspects.
static uint32_t add_suspects(Writer *writer, Side *side, uint32_t spawn) {
    const Comparing *comparing = writer->comparing;
    const Baseline *baseline = &comparing->baselines[spawn];
    EditRange range = baseline->suspects.range;
    if (range.first == range.end)
        return 0;
    uint32_t *known = map_slot(&side->set_by_key, suspects_key(baseline->suspects));
    if (!*known) {
        // If the log names any of them, those are surely files that Bazel reads.
        for (uint32_t i = range.first; i < range.end; i++)
            if (suspects_include(comparing, baseline->suspects, i) &&
                (baseline->guessed || !comparing->edits.items[i].unlisted ||
                 range.end - range.first < comparing->edits.count))
                push_edit(writer, side, i);
        *known = take_set(writer, side, 0) + 1;
    }
    return *known - 1;
}

// A message in place of an output would be taken for a source, so such an action is given one.
static Id output_of(Writer *writer, uint32_t index) {
    Run *run = writer->after.run;
    Spawn *spawn = &run->spawns.items[index];
    Str name = run_str(run, spawn->outputs.items[0]);
    if (path_is_output(name))
        return spawn->outputs.items[0];
    if (!spawn->produced.count) {
        const char *path = arena_printf(&writer->comparing->arena, "bazel-out/%s", name.data);
        uint32_t file = file_at(&writer->after, pool_intern(run->pool, str(path)));
        spawn->produced = run_list(run, &file, 1);
    }
    return run->files.items[spawn->produced.items[0]].path;
}

static void fill_spawn(Writer *writer, Side *side, uint32_t index, Spawn *spawn) {
    const Comparing *comparing = writer->comparing;
    const Baseline *baseline = &comparing->baselines[index];
    Run *run = side->run;
    uint32_t suspects = add_suspects(writer, side, index);
    vec_each (edit, &baseline->edits)
        push_edit(writer, side, *edit);
    if (baseline->upstream != NONE)
        vec_push(&writer->files, file_at(side, output_of(writer, baseline->upstream)));
    if (baseline->stamped) {
        // With the others' digest, it would be taken for a link to one of them.
        Id digest = pool_intern(run->pool, str(side == &writer->after ? "restamped" : "stamped"));
        Id path = pool_intern(run->pool, str(STABLE_STATUS));
        vec_push(&writer->files, run_add_file(run, (File){.path = path, .digest = digest}));
    }
    spawn->inputs = take_set(writer, side, suspects);
    spawn->command_digest = baseline->differences & DIFFERS_IN_COMMAND ? side->digest
                            : baseline->differences & DIFFERS_PERHAPS  ? side->unsure_digest
                                                                       : writer->same;
    spawn->env_digest = baseline->differences & DIFFERS_IN_VARIABLES ? side->digest : writer->same;
    spawn->merged_digest = baseline->differences & DIFFERS_IN_KEY ? side->digest : writer->same;
    spawn->inputs_digest = baseline->unexplained ? side->digest : writer->same;
    spawn->run_number = run->build.number;
}

// Its BUILD file or its rule's may have changed it as well, which no other reason rules out.
static void note_edited_definitions(const Comparing *comparing, uint32_t index) {
    Run *run = comparing->run;
    const Earlier *earlier = comparing->baselines[index].earlier;
    Str package = work_package(run, &run->spawns.items[index]);
    uint32_t edits[] = {inputs_find_build_file(comparing, package),
                        comparing->reads[index].extension};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const Edit *edit = edits[i] == NONE ? NULL : &comparing->edits.items[edits[i]];
        if (edit && !edit->restored && (!earlier || edit->build > earlier->index))
            arena_push(&run->arena, &run->edited_definitions,
                       (EditedDefinition){pool_intern(run->pool, str(edit->path)), index});
    }
}

static void write_spawn(Writer *writer, uint32_t index) {
    Comparing *comparing = writer->comparing;
    const Baseline *baseline = &comparing->baselines[index];
    Spawn *spawn = &comparing->run->spawns.items[index];
    const Earlier *earlier = baseline->earlier;
    Id output = spawn->outputs.items[0];
    spawn->guessed = baseline->guessed;
    if (comparing->edits.count)
        note_edited_definitions(comparing, index);
    if (!earlier) {
        spawn->miss = comparing->earliers.count ? MISS_NEW : MISS_UNSTATED;
        return;
    }
    if (earlier->elsewhere && !work_builds_tool(comparing->run, spawn) &&
        !path_is_output(run_str(comparing->run, output)))
        spawn->miss = MISS_NEW;
    output = baseline->moved_from ? baseline->moved_from : output;
    Side *side = &writer->sides[earlier - comparing->earliers.items];
    Spawn copy = {.label = spawn->label,
                  .mnemonic = spawn->mnemonic,
                  .outputs = run_list(side->run, &output, 1),
                  SPAWN_UNRESTRICTED};
    fill_spawn(writer, side, index, &copy);
    fill_spawn(writer, &writer->after, index, spawn);
    vec_push(&side->run->spawns, copy);
}

static Side side_named(Comparing *comparing, const char *name) {
    Pool *pool = comparing->run->pool;
    return (Side){.digest = pool_intern(pool, str(name)),
                  .unsure_digest =
                      pool_intern(pool, str(arena_printf(&comparing->arena, "%s?", name)))};
}

static void side_close(Side *side) {
    map_close(&side->file_by_path);
    map_close(&side->set_by_key);
}

// The build just before is always there, since analysis is reused from that one.
static void add_layers(Writer *writer, Runs *runs) {
    Comparing *comparing = writer->comparing;
    size_t count = comparing->earliers.count;
    Pool *pool = comparing->run->pool;
    writer->sides = memory_alloc(count, sizeof *writer->sides);
    for (size_t i = 0; i < comparing->works.count; i++) {
        const Earlier *earlier = comparing->baselines[i].earlier;
        if (!earlier)
            continue;
        Side *side = &writer->sides[earlier - comparing->earliers.items];
        if (!side->digest)
            *side = side_named(comparing, arena_printf(&comparing->arena, "@%u", earlier->index));
    }
    vec_reserve(runs, count + 1);
    for (size_t i = count; i-- > 0;) {
        if (i && !writer->sides[i].digest)
            continue;
        Run *layer = writer->sides[i].run = runs_add(runs, pool, comparing->all->path);
        layer->format = comparing->run->format;
        layer->lacks = LACKS_COMMANDS | LACKS_DIGESTS | LACKS_TIMES;
        build_merge(&layer->build, comparing->earliers.items[i].build);
    }
}

static void write_layers(Comparing *comparing, Runs *runs) {
    Pool *pool = comparing->run->pool;
    Writer writer = {.comparing = comparing,
                     .after = side_named(comparing, "after"),
                     .same = pool_intern(pool, str("same"))};
    writer.after.run = comparing->run;
    add_layers(&writer, runs);
    for (uint32_t i = 0; i < comparing->works.count; i++)
        write_spawn(&writer, i);
    for (size_t i = 0; i < comparing->earliers.count; i++)
        side_close(&writer.sides[i]);
    side_close(&writer.after);
    free(writer.sides);
    vec_close(&writer.files);
}

static bool knows_any_reason(const Comparing *comparing) {
    for (size_t i = 0; i < comparing->works.count; i++) {
        const Baseline *each = &comparing->baselines[i];
        if (!each->earlier || each->earlier->lost || each->differences || each->edits.count ||
            each->suspects.range.first != each->suspects.range.end || each->moved_from ||
            each->stamped)
            return true;
    }
    return false;
}

void reconstruction_recall(Reconstruction *all, size_t index, const Run *recorded, bool thorough,
                           Pool *pool, Runs *runs) {
    Run run;
    run_init(&run, pool, all->path);
    Comparing comparing = {
        .all = all, .build = index, .run = &run, .build_files.workspace = all->workspace};
    work_find(all, index, recorded, &run, &comparing.works);
    comparing.earliers = earliers_find(all, index, &comparing.arena);
    if (run.spawns.count && comparing.earliers.count)
        comparing.edits = edits_between(all, vec_last(&comparing.earliers)->index, index, thorough);
    inputs_find(&comparing);
    baselines_choose(&comparing);
    // The action cache is written every few seconds, so it may lack the actions that these follow.
    if (run.running && !knows_any_reason(&comparing))
        run.spawns.count = comparing.works.count = 0;
    write_layers(&comparing, runs);
    if (run.running && !run.spawns.count) {
        run.lacks |= LACKS_SPAWNS | LACKS_TIMES;
        run.build.spawns_run = (Number){0};
    }
    vec_push(runs, run);
    vec_close(&comparing.works);
    earliers_close(&comparing.earliers);
    vec_close(&comparing.edits);
    map_close(&comparing.suspicion_by_key);
    build_files_close(&comparing.build_files);
    arena_close(&comparing.arena);
}

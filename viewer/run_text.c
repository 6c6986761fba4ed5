// One Run as text: a summary, or chosen spawns in full.
#include "bzwhy/base/units.h"
#include "bzwhy/graph/inputs.h"
#include "bzwhy/rules/spawn.h"
#include "fields.h"

enum { ROWS_SHOWN = 10, DIGEST_SHOWN = 12 };

// A mnemonic's spawns, or one spawn.
typedef struct {
    const Spawn *first;
    uint32_t hits;
    Cost cost;
    int64_t hit_millis;
} Row;

typedef VEC(Row) Rows;

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    int order = cost_compare((Cost){a->cost.spawns, a->cost.millis + a->hit_millis},
                             (Cost){b->cost.spawns, b->cost.millis + b->hit_millis});
    return order ? order : COMPARE(a->first, b->first);
}

static void row_add(Row *row, const Spawn *spawn) {
    row->hits += spawn->cache_hit;
    if (spawn->cache_hit)
        row->hit_millis += spawn->millis;
    else
        cost_add(&row->cost, spawn);
}

static void put_heading(Screen *screen, const char *heading) {
    screen_newline(screen);
    screen_paragraph(screen, STYLE_BOLD, 0, heading);
}

static void put_wall(Screen *screen, const Build *build) {
    if (!build->wall.phases.count)
        return;
    screen_put(screen, STYLE_PLAIN, "Wall time:");
    const char *separator = "";
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        int64_t millis = phases_millis(&build->wall.phases, phase);
        if (!millis)
            continue;
        screen_put(screen, STYLE_PLAIN, "%s %s %s", separator, phase_name(phase),
                   units_duration(millis).text);
        separator = ",";
    }
    screen_newline(screen);
}

static void put_totals(Screen *screen, const Run *run) {
    Row all = {0};
    size_t failed = 0;
    vec_each (spawn, &run->spawns) {
        row_add(&all, spawn);
        failed += spawn_failed(spawn);
    }
    screen_put(screen, STYLE_BOLD, "%s: %s, %s", run->name, run->format,
               units_of(run->spawns.count, "action").text);
    screen_newline(screen);
    if (run->spawns.count && !(run->lacks & LACKS_EVENTS)) {
        screen_put(screen, STYLE_PLAIN, "%s ran", units_count(all.cost.spawns).text);
        if (!(run->lacks & LACKS_TIMES))
            screen_put(screen, STYLE_PLAIN, " (%s of action time)",
                       units_duration(all.cost.millis).text);
        // Only a log records hits and failures.
        if (!(run->lacks & LACKS_INPUTS))
            screen_put(screen, STYLE_PLAIN, ", %s (hit rate %.0f%%), %s failed",
                       units_of(all.hits, "cache hit").text,
                       100.0 * all.hits / (double)run->spawns.count, units_count(failed).text);
        screen_put(screen, STYLE_PLAIN, ".");
        if (all.hit_millis)
            screen_put(screen, STYLE_PLAIN, " Fetching the hits took %s.",
                       units_duration(all.hit_millis).text);
        screen_newline(screen);
    }
    put_wall(screen, &run->build);
    if (run->partial) {
        screen_put(screen, STYLE_WARNING, "This is partial: %s.", run->partial);
        screen_newline(screen);
    }
}

static void put_mnemonics(Screen *screen, const Run *run, size_t most) {
    Rows rows = {0};
    Indexes row_by_mnemonic = {0};
    vec_reserve(&rows, 1);
    vec_each (spawn, &run->spawns) {
        uint32_t *row = indexes_at(&row_by_mnemonic, spawn->mnemonic);
        if (!*row) {
            vec_push(&rows, (Row){.first = spawn});
            *row = (uint32_t)rows.count;
        }
        row_add(&rows.items[*row - 1], spawn);
    }
    vec_sort(&rows, compare_rows);
    put_heading(screen, "     Time      Ran     Hits  Mnemonic");
    for (const Row *row = rows.items; row < rows.items + rows.count && most-- > 0; row++) {
        screen_put(screen, STYLE_PLAIN, "%9s %8s %8s  %s",
                   run->lacks & LACKS_TIMES
                       ? "-"
                       : units_duration(row->cost.millis + row->hit_millis).text,
                   units_count(row->cost.spawns).text, units_count(row->hits).text,
                   row->first->mnemonic ? run_text(run, row->first->mnemonic) : "(unknown)");
        screen_newline(screen);
    }
    vec_close(&rows);
    vec_close(&row_by_mnemonic);
}

static void put_slowest(Screen *screen, const Run *run, size_t most) {
    Rows rows = {0};
    vec_each (spawn, &run->spawns)
        if (!spawn->cache_hit || spawn->millis >= NOTICEABLE_MILLIS)
            vec_push(&rows, (Row){.first = spawn, .cost = {1, spawn->millis}});
    vec_sort(&rows, compare_rows);
    if (rows.count)
        put_heading(screen, "     Time  Slowest actions");
    for (size_t i = 0; i < rows.count && i < most; i++) {
        const Spawn *spawn = rows.items[i].first;
        screen_put(screen, STYLE_PLAIN, "%9s  %-12s %.*s", units_duration(spawn->millis).text,
                   run_text(run, spawn->mnemonic), STR_ARG(spawn_owner(run, spawn)));
        if (spawn->label)
            screen_put(screen, STYLE_DIM, "  %.*s", STR_ARG(spawn_subject(run, spawn)));
        if (spawn->cache_hit)
            screen_put(screen, STYLE_DIM, "  (cache hit)");
        screen_newline(screen);
    }
    vec_close(&rows);
}

void view_run(const Run *run, const ViewOptions *options, Text *out) {
    Screen screen;
    screen_init(&screen, options, out);
    size_t most = options->all ? SIZE_MAX : ROWS_SHOWN;
    put_totals(&screen, run);
    if (run->spawns.count)
        put_mnemonics(&screen, run, most);
    if (!(run->lacks & LACKS_TIMES) || options->all)
        put_slowest(&screen, run, most);
    screen_close(&screen);
}

static void put_if_known(Screen *screen, const char *name, const char *value) {
    if (*value)
        field_put(screen, name, 0, str(value));
}

static void put_file(Screen *screen, const Run *run, const char *name, Str path, const File *file) {
    field_begin(screen, name, 0);
    screen_put(screen, STYLE_PLAIN, "%.*s", STR_ARG(path));
    if (file->is_symlink)
        screen_put(screen, STYLE_DIM, " -> %s", run_text(run, file->digest));
    else
        screen_put(screen, STYLE_DIM, "  %s %.*s", units_bytes(file->size).text, DIGEST_SHOWN,
                   run_text(run, file->digest));
    screen_newline(screen);
}

static void put_spawn(Screen *screen, const Run *run, const Spawn *spawn, Inputs *inputs) {
    screen_put(screen, STYLE_BOLD, "%s %.*s", run_text(run, spawn->mnemonic),
               STR_ARG(spawn_owner(run, spawn)));
    screen_newline(screen);
    put_if_known(screen, "Runner", run_text(run, spawn->runner));
    put_if_known(screen, "Status", run_text(run, spawn->status));
    put_if_known(screen, "Exit code",
                 spawn->exit_code > 0 ? units_count(spawn->exit_code).text : "");
    put_if_known(screen, "Time", spawn->millis ? units_duration(spawn->millis).text : "");
    put_if_known(screen, "Timeout",
                 spawn->timeout_millis ? units_duration(spawn->timeout_millis).text : "");
    put_if_known(screen, "Cacheable",
                 spawn->remote_cacheable ? "yes"
                 : spawn->cacheable      ? "locally"
                                         : "no");
    put_if_known(screen, "Key", run_text(run, spawn->key));
    field_put_arguments(screen, run, "Command", spawn->args);
    field_put_pairs(screen, run, "Environment", spawn->env);
    field_put_pairs(screen, run, "Platform", spawn->platform);
    for (uint32_t i = 0; i < spawn->produced.count; i++) {
        const File *file = &run->files.items[spawn->produced.items[i]];
        put_file(screen, run, i ? "" : "Outputs", run_str(run, file->path), file);
    }
    for (uint32_t i = 0; !spawn->produced.count && i < spawn->outputs.count; i++)
        field_put(screen, "Outputs", i, run_str(run, spawn->outputs.items[i]));
    inputs_expand(inputs, &spawn->inputs, 1);
    vec_each (input, &inputs->list)
        put_file(screen, run, input == inputs->list.items ? "Inputs" : "",
                 inputs_path(inputs, *input), &run->files.items[input->file]);
}

size_t view_spawns(const Run *run, const char *pattern, const ViewOptions *options, Text *out) {
    Screen screen;
    screen_init(&screen, options, out);
    Inputs inputs = {.run = run};
    Arena scratch = {0};
    SpawnFilter filter = spawn_filter_parse(pattern, &scratch);
    size_t count = 0;
    vec_each (spawn, &run->spawns) {
        if (!spawn_matches(run, spawn, &filter))
            continue;
        if (count++)
            screen_newline(&screen);
        put_spawn(&screen, run, spawn, &inputs);
    }
    inputs_close(&inputs);
    arena_close(&scratch);
    screen_close(&screen);
    return count;
}

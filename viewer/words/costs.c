// How far a cause reached, by which way, and how much of its work was of no use.
#include "wording.h"

enum { MNEMONICS_SHOWN = 4, LONGEST_EXAMPLE = 5 };

// " (13 CppCompile, 7 CppLink)", or nothing where no mnemonics are known.
static const char *say_mnemonics(const Wording *w) {
    const Shares *shares = &w->diagnosis->mnemonics;
    if (!shares->count || !*shares->items->name)
        return "";
    Text text = {0};
    for (size_t i = 0; i < shares->count && i <= MNEMONICS_SHOWN; i++) {
        const Share *share = &shares->items[i];
        text_add(&text, str(i ? ", " : " ("));
        if (shares->count > 1 && i < MNEMONICS_SHOWN)
            text_printf(&text, "%s ", units_count(share->cost.spawns).text);
        text_add(&text, str(i == MNEMONICS_SHOWN ? "…" : *share->name ? share->name : "other"));
    }
    text_add_char(&text, ')');
    return text_finish(&text, w->arena);
}

void say_reach(Wording *w) {
    const Costs *cost = &w->diagnosis->cost;
    Figure direct = units_of(cost->direct.spawns, "action");
    uint32_t followed = cost->total.spawns - cost->direct.spawns;
    if (cost->total.spawns == 0)
        return;
    if (cost->direct.spawns == 0)
        say_detail(w, "The actions it changed were cache hits, but %s downstream ran.",
                   units_of(followed, "action").text);
    else if (followed)
        say_detail(w, "It affected %s directly%s; %s more followed.", direct.text, say_mnemonics(w),
                   units_count(followed).text);
    else
        say_detail(w, "It affected %s%s.", direct.text, say_mnemonics(w));
}

// What part of the cause's whole cost `part` is.
static double fraction(const Costs *cost, Cost part) {
    return cost->total.millis ? (double)part.millis / (double)cost->total.millis
                              : (double)part.spawns / cost->total.spawns;
}

void say_efficiency(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const Costs *cost = &diagnosis->cost;
    if (cost->total.spawns == 0)
        return;
    if (fraction(cost, cost->sole) < 0.5 && diagnosis->overlap < w->found->diagnoses.count)
        say_detail(w, "It overlaps with cause %u: removing it alone would save %s.",
                   diagnosis->overlap + 1,
                   cost->sole.spawns ? say(w, "only %s", say_cost(w, cost->sole).text) : "nothing");
    // For these kinds, equal outputs go without saying.
    bool unchanged = cause_is_lost_result(diagnosis->kind);
    if (!unchanged && cost->wasted.spawns == cost->total.spawns)
        say_detail(w, "The work was wasted: every output came out identical.");
    else if (!unchanged && fraction(cost, cost->wasted) > 0.6)
        say_detail(w, "Most of the work was wasted: %s wrote identical outputs.",
                   units_of(cost->wasted.spawns, "action").text);
    if (fraction(cost, cost->tools) > 0.6)
        say_detail(w, "Most of it (%s) went into rebuilding tools that the build itself runs.",
                   say_cost(w, cost->tools).text);
}

static void add_name(Wording *w, Str name) {
    Strings *chain = &w->cause->example;
    const char *brief = say_brief(w, name, 60);
    if (name.size && !(chain->count && strcmp(*vec_last(chain), brief) == 0))
        arena_push(w->arena, chain, brief);
}

void say_example(Wording *w) {
    const Run *run = w->run;
    const Indexes *path = &w->diagnosis->example;
    Strings *chain = &w->cause->example;
    if (path->count == 0)
        return;
    Id input = w->diagnosis->example_input;
    add_name(w,
             path_short(run_str(
                 run, input ? input : spawn_main_source(run, &run->spawns.items[path->items[0]]))));
    for (size_t i = 0; i + 1 < path->count; i++) {
        bool shown = w->found->target || i + 2 == path->count || i + 1 < LONGEST_EXAMPLE - 2;
        Id output = spawn_main_output(run, &run->spawns.items[path->items[i]]);
        add_name(w, shown ? path_base(run_str(run, output)) : str("…"));
    }
    // "app → //x:app" says nothing that the label does not.
    Str owner = spawn_owner(run, &run->spawns.items[*vec_last(path)]), name = owner;
    str_cut(&name, ':');
    chain->count -= chain->count && str_is(name, *vec_last(chain));
    add_name(w, owner);
    // One name is no chain, and the title has it already.
    if (chain->count == 1)
        chain->count = 0;
}

// Writes what web/details.js reads. Inputs and their changes stay graphs, as in the engine, and
// the page walks only those of the action that is open.
#include "bundle.h"
#include "bzwhy/diff/diff.h"
#include "bzwhy/rules/spawn.h"
#include "page.h"
#include "phrases.h"

// Enough to tell two versions of a file apart, and random digits do not deflate.
enum { DIGEST_DIGITS = 8 };

typedef struct {
    const Report *report;
    const Run *run;
    Bundle bundle;
    Phrases phrases;
    Indexes scratch;
} Details;

static void add_value(Details *details, Id id, size_t limit) {
    bundle_number(&details->bundle, id != ABSENT);
    if (id == ABSENT)
        return;
    Str value = run_str(details->run, id);
    bundle_string(&details->bundle, (Str){value.data, value.size < limit ? value.size : limit});
}

static void add_digest(Details *details, Id id) {
    // A symlink has its target in place of a digest.
    bool hex = id != ABSENT && str_is_hex(run_str(details->run, id));
    add_value(details, id, hex ? DIGEST_DIGITS : SIZE_MAX);
}

static void add_words(Details *details, List words) {
    phrases_add(&details->phrases, words);
    bundle_list(&details->bundle, details->phrases.ranges.items, details->phrases.ranges.count);
}

static void add_pairs(Details *details, Pairs pairs) {
    details->scratch.count = 0;
    vec_each (pair, &pairs) {
        vec_push(&details->scratch, pair->name);
        vec_push(&details->scratch, pair->value);
    }
    add_words(details, (List){details->scratch.items, (uint32_t)details->scratch.count});
}

// Where the page shows a difference. Arguments are shown in place, so they need no row.
static const char *section_of(DifferenceKind kind) {
    switch (kind) {
    case DIFFERENCE_ENV:
        return "env";
    case DIFFERENCE_PLATFORM:
        return "platform";
    case DIFFERENCE_SETTING:
        return "setting";
    case DIFFERENCE_CONFIGURATION:
        return "configuration";
    case DIFFERENCE_COMMAND_DIGEST:
        return "command digest";
    case DIFFERENCE_ENV_DIGEST:
        return "env digest";
    default:
        return NULL;
    }
}

static void add_differences(Details *details, List differences) {
    vec_each (index, &differences) {
        const Difference *difference = &details->report->found->diff->differences.items[*index];
        const char *section = section_of(difference->kind);
        if (!section)
            continue;
        bundle_string(&details->bundle, str(section));
        bundle_id(&details->bundle, difference->name);
        add_value(details, difference->before, SIZE_MAX);
        add_value(details, difference->after, SIZE_MAX);
    }
    bundle_string(&details->bundle, str(""));
}

static void add_arguments(Details *details, const Action *action) {
    bool compared = action->baseline && action->baseline->args.count && action->spawn->args.count;
    add_words(details, action->spawn->args);
    bundle_number(&details->bundle, compared);
    if (!compared)
        return;
    add_words(details, action->baseline->args);
    const Explanation *found = details->report->found;
    const ArgumentEdits *edits = &found->edits[action - found->actions.items];
    bundle_list(&details->bundle, edits->removed.items, edits->removed.count);
    bundle_list(&details->bundle, edits->added.items, edits->added.count);
}

static void add_action(Details *details, const Action *action, const Comparison *comparison) {
    Bundle *bundle = &details->bundle;
    const Spawn *spawn = action->spawn;
    bundle_number(bundle,
                  action->baseline ? action->baseline_run - details->report->found->runs + 1 : 0);
    bundle_id(bundle, spawn->runner);
    bundle_id(bundle, comparison->changed_output);
    bundle_id(bundle, action->through);
    add_arguments(details, action);
    add_pairs(details, spawn->env);
    add_pairs(details, spawn->platform);
    add_differences(details, comparison->differences);
    bundle_number(bundle, spawn->inputs);
    bundle_number(bundle, comparison->delta);
}

static void add_changes(Details *details) {
    const Diff *diff = details->report->found->diff;
    Bundle *bundle = &details->bundle;
    bundle_number(bundle, diff->changes.count);
    vec_each (change, &diff->changes) {
        bundle_id(bundle, change->path ? change->path : change->place);
        bundle_id(bundle, change->before_path == change->path ? 0 : change->before_path);
        add_digest(details, change->before);
        add_digest(details, change->after);
        bundle_number(bundle, change->producer == ABSENT ? 0 : change->producer + 1);
    }
    bundle_number(bundle, diff->deltas.count);
    vec_each (delta, &diff->deltas) {
        bundle_list(bundle, delta->changes.items, delta->changes.count);
        bundle_list(bundle, delta->deltas.items, delta->deltas.count);
    }
}

// Runfiles are listed under their own paths, as their changes are. Members are counted backwards.
static void add_set(Details *details, uint32_t index) {
    const Run *run = details->run;
    const FileSet *set = &run->sets.items[index];
    Bundle *bundle = &details->bundle;
    bundle_number(bundle, set->files.count);
    vec_each (file, &set->files)
        bundle_id(bundle, run->files.items[*file].path);
    bundle_number(bundle, set->sets.count + 3 * set->trees.count);
    vec_each (member, &set->sets)
        bundle_number(bundle, index - *member);
    vec_each (tree, &set->trees) {
        bundle_number(bundle, index - run->trees.items[*tree].files);
        bundle_number(bundle, index - run->trees.items[*tree].symlinks);
        bundle_number(bundle, index - run->trees.items[*tree].root_symlinks);
    }
}

void page_add_details(const Report *report, Text *out) {
    Details details = {.report = report, .run = report->found->after};
    Bundle *bundle = &details.bundle;
    bundle_init(bundle, details.run->pool);
    for (const Run *run = report->found->runs; run <= details.run; run++)
        bundle_number(bundle, run->lacks & (LACKS_COMMANDS | LACKS_INPUTS));
    for (size_t i = 0; i < report->found->actions.count; i++)
        add_action(&details, &report->found->actions.items[i],
                   &report->found->diff->comparisons[i]);
    bundle_number(bundle, details.phrases.words.count);
    vec_each (word, &details.phrases.words)
        bundle_id(bundle, *word);
    add_changes(&details);
    bundle_number(bundle, details.run->sets.count);
    for (uint32_t i = 0; i < details.run->sets.count; i++)
        add_set(&details, i);

    phrases_close(&details.phrases);

    vec_close(&details.scratch);
    bundle_finish(bundle, "details", out);
}

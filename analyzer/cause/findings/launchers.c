// A Java, Python or JavaScript program starts from a script that Bazel writes without a spawn. It
// holds the classpath or the interpreter, so it is to the program what a param file is to a link.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "findings.h"

// A bit for each rule set that launches such a file.
static uint32_t languages_of(Str path) {
    uint32_t bits = 0;
    for (uint32_t i = 0; rule_sets[i]; i++) {
        const char *endings = rule_sets[i]->lists[LAUNCHED_ENDINGS];
        bits |= (uint32_t)(endings && str_ends_one_of(path, endings)) << i;
    }
    return bits;
}

static void add_runfiles(Collector *collector, Str tree, uint32_t languages) {
    tree.size -= str_ends(tree, ".runfiles") ? strlen(".runfiles") : 0;
    Id program = pool_find(collector->inquiry->after->pool, tree);
    *indexes_at(&collector->languages_by_program, program) |= languages;
}

// Binary and JSON logs list each runfile at its place, and compact logs have trees.
static void index_programs(Collector *collector) {
    const Run *run = collector->inquiry->after;
    uint32_t *by_file = memory_alloc(run->files.count, sizeof *by_file);
    uint32_t *by_set = memory_alloc(run->sets.count, sizeof *by_set);
    for (size_t i = 0; i < run->files.count; i++) {
        Str path = run_str(run, run->files.items[i].path), tree, place;
        by_file[i] = languages_of(path);
        if (by_file[i] && path_split_runfiles(path, &tree, &place))
            add_runfiles(collector, tree, by_file[i]);
    }
    for (size_t i = 0; i < run->sets.count; i++) {
        vec_each (file, &run->sets.items[i].files)
            by_set[i] |= by_file[*file];
        vec_each (member, &run->sets.items[i].sets)
            by_set[i] |= by_set[*member];
    }
    vec_each (tree, &run->trees)
        add_runfiles(collector, run_str(run, tree->path), by_set[tree->files]);
    *indexes_at(&collector->languages_by_program, 0) = 0;
    free(by_file);
    free(by_set);
}

// Data can be of any language, but the program's own code is mostly named after it.
static const RuleSet *choose_language(const Inquiry *inquiry, Str program, uint32_t languages) {
    if (!(languages & (languages - 1)))
        return rule_sets[__builtin_ctz(languages)];
    for (uint32_t i = 0; rule_sets[i]; i++) {
        Str endings = str(languages >> i & 1 ? rule_sets[i]->lists[LAUNCHED_ENDINGS] : "");
        const char *code = arena_printf(inquiry->arena, "%s%.*s", program.data,
                                        (int)strcspn(endings.data, " "), endings.data);
        if (endings.size && (pool_find(inquiry->after->pool, str(code)) ||
                             pool_find(inquiry->after->pool, path_short(str(code)))))
            return rule_sets[i];
    }
    return NULL;
}

bool launcher_is_changed(Collector *collector, const InputChange *change,
                         const RuleSet **language) {
    Str path = run_str(collector->inquiry->after, change->origin);
    if (CAME_OR_WENT(change) || change->before == change->after || change->producer != ABSENT ||
        !path_is_output(path) || file_was_written(collector, change->origin))
        return false;
    for (const RuleSet *const *set = rule_sets; *set; set++) {
        *language = *set;
        if ((*set)->lists[LAUNCHER_ENDINGS] &&
            str_ends_one_of(path, (*set)->lists[LAUNCHER_ENDINGS]))
            return true;
    }
    if (!collector->languages_by_program.count)
        index_programs(collector);
    uint32_t languages = *indexes_at(&collector->languages_by_program, change->origin);
    *language = languages ? choose_language(collector->inquiry, path, languages) : NULL;
    return languages != 0;
}

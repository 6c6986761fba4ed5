#include "bzwhy/bazel/changes.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"

enum { DEEPEST_CONFIG = 32, MOST_VARIABLES = 1000 };

typedef VEC(Origin) Origins;

// Equal for the options of two builds that stand in each other's place.
static uint64_t place_of(const Option *option, Map *copies) {
    uint64_t place = hash_str(str(option->name));
    if (option_flag(option)->traits & FLAG_KEYED)
        return hash_pair(place, hash_str(option_key(option)));
    if (!option_accumulates(option))
        return place;
    place = hash_pair(place, hash_str(str(option_meaning(option))));
    return hash_pair(place, ++*map_slot(copies, place));
}

static void add_side(Origins *pairs, Map *places, const Build *build, bool after) {
    Map copies = {0};
    vec_each (option, &build->options) {
        if (!flag_can_matter(option_flag(option)))
            continue;
        uint32_t *slot = map_slot(places, place_of(option, &copies));
        if (!*slot) {
            vec_push(pairs, (Origin){0});
            *slot = (uint32_t)pairs->count;
        }
        Origin *pair = &pairs->items[*slot - 1];
        *(after ? &pair->after : &pair->before) = option;
    }
    map_close(&copies);
}

// `build` is the later one, whose mode decides what --strip=sometimes comes to.
static const char *meaning_or_default(const Option *option, const Flag *flag, const Build *build) {
    const char *meaning = option ? option_meaning(option) : flag->default_value;
    if (!strings_equal(flag->name, "strip") || strcmp(meaning, "sometimes") != 0)
        return meaning;
    return str_is(options_mode(&build->options), "fastbuild") ? "always" : "never";
}

static const Option *find_config(const Build *build, const char *name) {
    vec_each (option, &build->options)
        if (strcmp(option->name, "config") == 0 && strings_equal(option_value(option), name))
            return option;
    return NULL;
}

static const Option *root_of(const Option *option, const Build *build, const Build *other) {
    for (int depth = 0; depth < DEEPEST_CONFIG; depth++) {
        const char *name = option_config(option);
        const Option *config = name ? find_config(build, name) : NULL;
        if (!config || find_config(other, name))
            break;
        option = config;
    }
    return option;
}

static bool has_text(const Build *build, const char *text) {
    vec_each (option, &build->options)
        if (strcmp(option->text, text) == 0)
            return true;
    return false;
}

static BuildChange change_of(ChangeKind kind, Origin origin, const Build *before,
                             const Build *after) {
    const Option *either = origin.after ? origin.after : origin.before;
    const Build *own = origin.after ? after : before, *other = origin.after ? before : after;
    origin.root = root_of(either, own, other);
    return (BuildChange){.kind = kind,
                         .name = either->name,
                         .before = origin.before ? origin.before->text : NULL,
                         .after = origin.after ? origin.after->text : NULL,
                         .repeated =
                             (!origin.before || !origin.after) && has_text(other, either->text),
                         .origin = origin};
}

static const Option *next_named(const Build *build, const Option *option, const char *name) {
    for (; option < build->options.items + build->options.count; option++)
        if (strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

// Where the copies of an accumulating flag, which are the same in both builds, first part.
static Origin find_reordering(const char *name, const Build *before, const Build *after) {
    Origin at = {next_named(before, before->options.items, name),
                 next_named(after, after->options.items, name), NULL};
    while (at.before && at.after &&
           strcmp(option_meaning(at.before), option_meaning(at.after)) == 0)
        at = (Origin){next_named(before, at.before + 1, name),
                      next_named(after, at.after + 1, name), NULL};
    return at;
}

BuildChanges changes_of_options(const Build *before, const Build *after, Arena *arena) {
    BuildChanges changes = {0};
    if (!before->options.known || !after->options.known)
        return changes;
    Origins pairs = {0};
    Map places = {0}, told = {0};
    vec_reserve(&pairs, 1);
    add_side(&pairs, &places, before, false);
    add_side(&pairs, &places, after, true);
    vec_each (pair, &pairs) {
        const Option *option = pair->after ? pair->after : pair->before;
        const Flag *flag = option_flag(option);
        if (strings_equal(meaning_or_default(pair->before, flag, after),
                          meaning_or_default(pair->after, flag, after)))
            continue;
        arena_push(arena, &changes, change_of(CHANGE_OPTION, *pair, before, after));
        *map_slot(&told, hash_str(str(option->name))) = true;
    }
    vec_each (option, &after->options) {
        if (!option_accumulates(option) || !flag_can_matter(option_flag(option)) ||
            (*map_slot(&told, hash_str(str(option->name))))++)
            continue;
        Origin parting = find_reordering(option->name, before, after);
        if (parting.before && parting.after)
            arena_push(arena, &changes, change_of(CHANGE_OPTION_ORDER, parting, before, after));
    }
    vec_close(&pairs);
    map_close(&places);
    map_close(&told);
    return changes;
}

static bool same_texts(const Options *a, const Options *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (strcmp(a->items[i].text, b->items[i].text) != 0)
            return false;
    return a->count == b->count;
}

bool changes_no_option(const Build *a, const Build *b) {
    if (build_is_command(a, "coverage") != build_is_command(b, "coverage"))
        return false;
    if (a->options.known != b->options.known || same_texts(&a->options, &b->options))
        return a->options.known == b->options.known;
    Arena scratch = {0};
    bool none = changes_of_options(a, b, &scratch).count == 0;
    arena_close(&scratch);
    return none;
}

bool changes_no_directory(const Build *a, const Build *b) {
    if (!a->options.known || !b->options.known)
        return changes_no_option(a, b);
    Arena scratch = {0};
    BuildChanges changes = changes_of_options(a, b, &scratch);
    bool none = true;
    vec_each (change, &changes) {
        const Flag *flag = option_flag(change_option(change));
        none &= flag->effect != EFFECT_MODE && flag->effect != EFFECT_PLATFORM;
    }
    arena_close(&scratch);
    return none;
}

bool changes_same_setting(const BuildChange *a, const BuildChange *b) {
    const Option *first = change_option(a), *second = change_option(b);
    return strcmp(a->name, b->name) == 0 && (!(option_flag(first)->traits & FLAG_KEYED) ||
                                             str_equal(option_key(first), option_key(second)));
}

// Adds the variables of `side` that differ; of the earlier one, only those that went.
static void add_variables(BuildChanges *changes, const Build *before, const Build *after,
                          const Build *side, Arena *arena) {
    for (size_t i = 0; i < side->shell.count && i < MOST_VARIABLES; i++) {
        const char *name = side->shell.items[i].name;
        BuildChange change = {.kind = CHANGE_VARIABLE,
                              .name = name,
                              .before = variables_get(&before->shell, name),
                              .after = variables_get(&after->shell, name)};
        // Without options there is only the list that Bazel itself says it passes on.
        if (!strings_equal(change.before, change.after) && (side == after || !change.after) &&
            (!after->options.known || environment_inherits(after, name)))
            arena_push(arena, changes, change);
    }
}

static void add_if_differs(BuildChanges *changes, ChangeKind kind, const char *before,
                           const char *after, Arena *arena) {
    if (strings_differ(before, after))
        arena_push(arena, changes,
                   (BuildChange){.kind = kind, .name = "", .before = before, .after = after});
}

// An image can have several names.
static const char *image_id(const Build *build) {
    return build->container.image ? strrchr(build->container.image, '(') : NULL;
}

BuildChanges changes_between(const Build *before, const Build *after, Arena *arena) {
    BuildChanges changes = changes_of_options(before, after, arena);
    if (before->shell.known && after->shell.known) {
        add_variables(&changes, before, after, after, arena);
        add_variables(&changes, before, after, before, arena);
    }
    add_if_differs(&changes, CHANGE_BAZEL, before->bazel_version, after->bazel_version, arena);
    add_if_differs(&changes, CHANGE_USER, before->user, after->user, arena);
    add_if_differs(&changes, CHANGE_WORKSPACE, before->workspace, after->workspace, arena);
    add_if_differs(&changes, CHANGE_OUTPUT_BASE, before->output_base, after->output_base, arena);
    add_if_differs(&changes, CHANGE_CONTAINER, before->container.id, after->container.id, arena);
    const char *was = before->container.image_identity, *now = after->container.image_identity;
    if (was && now ? strings_differ(was, now) : strings_differ(image_id(before), image_id(after)))
        add_if_differs(&changes, CHANGE_IMAGE, before->container.image, after->container.image,
                       arena);
    return changes;
}

// Why a repository was fetched again. Two markers show a changed variable or file outright. Behind
// their hash of the rule lie its .bzl files, its attributes and, from Bazel 8 on, its variables;
// those are inferred from what changed between the two commands.
#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/repository_name.h"
#include "bzwhy/bazel/version.h"
#include "watch.h"

enum { MOST_OF_A_KIND = 4, VERSION_THAT_HASHES_VARIABLES = 800 };

typedef struct {
    RepositoryWatch *watch;
    const Fetched *earlier, *now;
    const Conditions *then, *conditions;
    int64_t since; // files that are newer were edited in between
    Build *build;
    size_t counts[TRIGGER_COUNT], first;
} Search;

static bool is_told(const Search *search, const char *name) {
    const Refetches *refetches = &search->build->refetches;
    for (size_t i = search->first; name && i < refetches->count; i++)
        if (strings_equal(refetches->items[i].name, name))
            return true;
    return false;
}

static void add(Search *search, Refetch refetch) {
    Build *build = search->build;
    if (is_told(search, refetch.name) || search->counts[refetch.trigger]++ >= MOST_OF_A_KIND)
        return;
    refetch.repository = build_keep(build, search->now->name);
    refetch.name = build_keep(build, refetch.name);
    refetch.before = build_keep(build, refetch.before);
    refetch.after = build_keep(build, refetch.after);
    arena_push(&build->arena, &build->refetches, refetch);
}

static bool found_any(const Search *search) {
    return search->build->refetches.count > search->first;
}

static uint64_t key_of(const Sighting *sighting) {
    return hash_pair(sighting->kind, hash_str(str(sighting->name)));
}

// An input that only one marker has was read because of some other change.
static void compare_inputs(Search *search) {
    const Sightings *earlier = &search->earlier->inputs;
    Map index_by_key = {0};
    vec_each (old, earlier)
        *map_slot(&index_by_key, key_of(old)) = (uint32_t)(old - earlier->items) + 1;
    vec_each (new, &search->now->inputs) {
        uint32_t index = map_get(&index_by_key, key_of(new));
        if (index && earlier->items[index - 1].digest != new->digest)
            add(search, (Refetch){.trigger = new->kind,
                                  .name = new->name,
                                  .before = earlier->items[index - 1].value,
                                  .after = new->value});
    }
    map_close(&index_by_key);
}

static Sighting find_variable(const Conditions *conditions, const char *name) {
    vec_each (variable, &conditions->variables)
        if (strcmp(variable->name, name) == 0)
            return *variable;
    return (Sighting){0};
}

bool conditions_differ(const Conditions *a, const Conditions *b, const char *variable) {
    return find_variable(a, variable).digest != find_variable(b, variable).digest;
}

static void infer_variable(Search *search, const char *name) {
    Sighting old = find_variable(search->then, name), new = find_variable(search->conditions, name);
    bool values_kept = (old.value || !old.digest) && (new.value || !new.digest);
    bool is_return = false;
    for (const Conditions *each = search->watch->state.conditions.items; each < search->then;
         each++)
        is_return |= !conditions_differ(each, search->conditions, name);
    add(search, (Refetch){.trigger = TRIGGER_VARIABLE,
                          .name = name,
                          .before = values_kept ? old.value : NULL,
                          .after = values_kept ? new.value : NULL,
                          .inferred = true,
                          .is_return = is_return});
}

static int64_t end_of(const Conditions *conditions) {
    return conditions->finished_millis - CLOCK_SLACK_MILLIS;
}

static bool was_edited(const Search *search, int64_t modified) {
    return modified > search->since && modified <= search->now->written_millis;
}

static void infer_inputs(Search *search) {
    Declarations *declarations = &search->watch->declarations;
    vec_each (input, &search->now->inputs) {
        if (input->kind == TRIGGER_VARIABLE &&
            conditions_differ(search->then, search->conditions, input->name))
            infer_variable(search, input->name);
        if (input->kind == TRIGGER_FILE && input->name[0] != '@' &&
            was_edited(search, files_plain_modified(declarations_path(declarations, input->name))))
            add(search, (Refetch){.trigger = TRIGGER_FILE, .name = input->name, .inferred = true});
    }
}

static void infer_quoted(Search *search, const DeclaringFiles *files, const Sightings *variables,
                         const Conditions *since) {
    vec_each (variable, variables)
        if (conditions_differ(search->then, search->conditions, variable->name) &&
            conditions_differ(since, search->conditions, variable->name))
            vec_each (file, files)
                if (declaring_file_quotes(*file, str(variable->name)))
                    infer_variable(search, variable->name);
}

// An extension's variables are in no marker of any version.
bool markers_name_variables(const Conditions *conditions, const char *repository) {
    const char *version = conditions->bazel_version;
    return version && version_number(version) < VERSION_THAT_HASHES_VARIABLES &&
           !repository_name_parse(str(repository)).extension.size;
}

static void infer_variables(Search *search, const DeclaringFiles *files, const Conditions *since) {
    if (markers_name_variables(search->conditions, search->now->name))
        return;
    infer_quoted(search, files, &search->conditions->variables, since);
    infer_quoted(search, files, &search->then->variables, since);
}

// The last one wins, as an override does over a bazel_dep.
static const Pin *find_pin(const Pins *pins, const char *repository) {
    const Pin *found = NULL;
    vec_each (pin, pins)
        if (pin_names_repository(pin, repository) &&
            (!found || strlen(pin->name) >= strlen(found->name)))
            found = pin;
    return found;
}

// A module's own file is at hand only if a build needed the module.
static bool is_seen_to_ask(Search *search, const Pin *module) {
    Arena *arena = &search->watch->arena;
    const DeclaringFile *file =
        declarations_module_file(&search->watch->declarations, str(module->name));
    Pins asked = {0};
    if (strings_equal(pins_own_version(file, arena), module->version))
        pins_add(file, &asked, arena);
    const Pin *pin = find_pin(&asked, search->now->name);
    return pin && strings_equal(pin->version, search->now->version);
}

// Bazel takes the highest version that any module asks for.
static void find_pulling_modules(Search *search) {
    for (int guessing = 0; guessing < 2 && !search->counts[TRIGGER_MODULE]; guessing++)
        vec_each (pin, &search->conditions->pins) {
            const Pin *old =
                pin->kind == PIN_MODULE ? find_pin(&search->then->pins, pin->name) : pin;
            if ((old && strcmp(old->version, pin->version) == 0) ||
                pin_names_repository(pin, search->now->name))
                continue;
            bool asks = is_seen_to_ask(search, pin);
            if (asks || guessing)
                add(search, (Refetch){.trigger = TRIGGER_MODULE,
                                      .name = pin->name,
                                      .before = old ? old->version : NULL,
                                      .after = pin->version,
                                      .inferred = !asks});
        }
}

static void find_version(Search *search) {
    const Pin *old = find_pin(&search->then->pins, search->now->name);
    const Pin *new = find_pin(&search->conditions->pins, search->now->name);
    const char *before = search->earlier ? search->earlier->version : NULL;
    const char *after = search->now->version;
    bool repinned = old && new &&strcmp(old->version, new->version) != 0;
    if (!strings_differ(before, after) && repinned)
        before = old->version, after = new->version;
    if (!strings_differ(before, after))
        return;
    bool pinned = new &&strcmp(new->version, after) == 0 && (repinned || !old);
    add(search, (Refetch){.trigger = TRIGGER_VERSION,
                          .name = pinned ? new->file : NULL,
                          .before = before,
                          .after = after});
    if (!pinned && search->then->pins.count &&
        repository_name_parse(str(search->now->name)).module.size)
        find_pulling_modules(search);
}

static void add_edited(Search *search, const DeclaringFiles *files, int64_t since, Str quoting) {
    if (search->counts[TRIGGER_DEFINITION])
        return;
    vec_each (each, files) {
        const DeclaringFile *file = *each;
        if (file->name[0] != '@' && file->modified_millis > since &&
            was_edited(search, file->modified_millis) &&
            (!quoting.size || !file->statements.count || declaring_file_quotes(file, quoting)))
            add(search,
                (Refetch){.trigger = TRIGGER_DEFINITION, .name = file->name, .inferred = true});
    }
}

// The previous command probably checked the repository against older changes. All that a WORKSPACE
// loads is under suspicion, so there the files that name the repository come first.
static void infer_from_declarations(Search *search) {
    DeclaringFiles files = declarations_of(&search->watch->declarations, search->now->name);
    RepositoryName name = repository_name_parse(str(search->now->name));
    Str quoting = name.module.size || name.extension.size ? str("") : name.name;
    const Conditions *starts[] = {search->conditions - 1, search->then};
    size_t known = search->build->refetches.count;
    for (size_t i = 0; i < COUNT_OF(starts) && search->build->refetches.count == known; i++) {
        int64_t since = i ? search->since : end_of(starts[i]);
        infer_variables(search, &files, starts[i]);
        add_edited(search, &files, since, quoting);
        add_edited(search, &files, since, str(""));
    }
}

// New rules make new repositories.
static void find_rule_version(Search *search) {
    Str module = repository_name_parse(str(search->now->name)).module;
    const char *name = arena_str(&search->watch->arena, module);
    const Pin *old = find_pin(&search->then->pins, name);
    const Pin *new = find_pin(&search->conditions->pins, name);
    if (old && new &&strcmp(old->version, new->version) != 0)
        add(search, (Refetch){.trigger = TRIGGER_RULES,
                              .name = name,
                              .before = old->version,
                              .after = new->version});
}

static void explain_rule(Search *search) {
    find_version(search);
    if (search->counts[TRIGGER_VERSION])
        return;
    const char *old_bazel = search->then->bazel_version, *bazel = search->conditions->bazel_version;
    if (strings_differ(old_bazel, bazel)) {
        add(search, (Refetch){.trigger = TRIGGER_RULE, .before = old_bazel, .after = bazel});
        return;
    }
    find_rule_version(search);
    if (!search->counts[TRIGGER_RULES])
        infer_from_declarations(search);
}

static int compare_triggers(const void *left, const void *right) {
    const Refetch *a = left, *b = right;
    if (a->inferred != b->inferred || a->trigger != b->trigger)
        return a->inferred != b->inferred ? COMPARE(a->inferred, b->inferred)
                                          : COMPARE(a->trigger, b->trigger);
    return strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

// Bazel makes a link again in each new server, and that of an override at each edit of
// MODULE.bazel.
static bool may_be_relinked(const Fetched *now, const Build *build) {
    bool is_override = !now->version && !repository_name_parse(str(now->name)).extension.size;
    return now->linked && (is_override || build->server.restart > RESTART_NONE);
}

void triggers_find(RepositoryWatch *watch, const Fetched *earlier, const Fetched *now,
                   Build *build) {
    const Conditions *all = watch->state.conditions.items;
    Search search = {watch,
                     earlier,
                     now,
                     &all[earlier ? earlier->conditions : now->conditions - 1],
                     &all[now->conditions],
                     .build = build,
                     .first = build->refetches.count};
    search.since = earlier ? earlier->written_millis : end_of(search.then);
    if (earlier)
        compare_inputs(&search);
    else
        infer_inputs(&search);
    bool same_rule = earlier && earlier->rule == now->rule;
    if (same_rule)
        find_version(&search);
    else if (earlier || (!found_any(&search) && !may_be_relinked(now, build)))
        explain_rule(&search);
    if (earlier && !found_any(&search) && !(same_rule && now->linked))
        add(&search, (Refetch){.trigger = same_rule ? TRIGGER_NOTHING : TRIGGER_RULE});
    if (found_any(&search))
        qsort(build->refetches.items + search.first, build->refetches.count - search.first,
              sizeof(Refetch), compare_triggers);
}

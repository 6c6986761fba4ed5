// Ties Bazel's message for an action to the action's output. A message names the output ("Linking
// app/app"), the source of an object file ("Compiling app/main.c"), or only a target.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "internal.h"

// Beyond this many namesakes, an action goes without its output.
enum { LONGEST_CHAIN = 64 };

typedef enum { BY_PATH, BY_SOURCE, BY_STEM, BY_TEST, BY_PACKAGE } KeyKind;

typedef struct {
    uint32_t output, next; // `next` is an index + 1
} ChainLink;

typedef struct Matching {
    Map first_by_key; // index + 1
    VEC(ChainLink) links;
} Matching;

typedef struct {
    const Reconstruction *all;
    size_t build;
    const Spawn *spawn;
    const Map *taken;
    Str subject, mode;
    bool tool;
} Search;

uint64_t message_key(Str message) {
    // "Building lib.jar (3 source files)" is the same action with 4.
    bool tool = message_is_for_tool(message);
    if (!str_contains(message, "shard ") && !str_contains(message, "run "))
        message = str_before(message, " (");
    return hash_pair(tool, hash_str(message)) | 1;
}

Str message_subject(Str message) {
    Str subject = str("");
    for (str_cut(&message, ' '); message.size && !str_starts_one_of(message, "( [");) {
        Str word = str_cut(&message, ' ');
        subject = !subject.size || str_contains_one_of(word, "/ .") ? word : subject;
    }
    return subject;
}

Str file_stem(Str path) {
    Str base = path_base(path);
    return str_cut(&base, '.');
}

static uint64_t key_of(KeyKind kind, Str name, bool tool) {
    return hash_pair(map_pair(kind, tool), hash_str(name));
}

static uint64_t source_key(Str package, Str file, bool tool) {
    return hash_pair(key_of(BY_SOURCE, package, tool), hash_str(file_stem(file)));
}

static void add_link(Matching *matching, uint64_t key, uint32_t output) {
    uint32_t *first = map_slot(&matching->first_by_key, key);
    vec_push(&matching->links, (ChainLink){output, *first});
    *first = (uint32_t)matching->links.count;
}

static Matching *index_outputs(const Reconstruction *all) {
    Matching *matching = memory_alloc(1, sizeof *matching);
    const Run *cache = &all->cache;
    for (uint32_t i = 0; i < cache->spawns.count; i++) {
        const Spawn *spawn = &cache->spawns.items[i];
        Str path = output_path(all, i);
        bool tool = configuration_is_tool(path_configuration(path));
        add_link(matching, key_of(BY_PATH, path_short(path), tool), i);
        if (file_is_object(path)) {
            add_link(matching, source_key(output_package(path), path, tool), i);
            add_link(matching, key_of(BY_STEM, file_stem(path), tool), i);
        } else if (spawn->mnemonic && spawn_is_test(cache, spawn)) {
            add_link(matching, key_of(BY_TEST, run_str(cache, spawn->label), false), i);
        } else if (!spawn->mnemonic && !all->outputs[i].is_link) {
            add_link(matching, key_of(BY_PACKAGE, output_package(path), tool), i);
        }
    }
    return matching;
}

void matching_close(Reconstruction *all) {
    if (!all->matching)
        return;
    map_close(&all->matching->first_by_key);
    vec_close(&all->matching->links);
    free(all->matching);
}

// 0 if it cannot be the action's. Only a key that is `exact` can find what a later build wrote.
static int score(const Search *search, bool exact, uint32_t index) {
    const Output *output = &search->all->outputs[index];
    const Spawn *spawn = search->spawn;
    bool own = output->build == search->build;
    if ((!own && !exact) || map_get(search->taken, index))
        return 0;
    // Of a package's outputs, a target's own mostly bears its name.
    bool is_namesake = !exact && str_equal(file_stem(output_path(search->all, index)),
                                           label_parse(search->subject).name);
    if (own)
        return 2 + 2 * is_namesake +
               (spawn->start_millis && output->written >= spawn->start_millis - TIME_SLACK &&
                output->written <= spawn->start_millis + spawn->millis + TIME_SLACK);
    Str mode = configuration_mode(path_configuration(output_path(search->all, index)));
    return search->tool || !mode.size || str_equal(mode, search->mode);
}

static Match follow_chain(const Search *search, uint64_t key, bool exact) {
    const Reconstruction *all = search->all;
    const Matching *matching = all->matching;
    int64_t began = all->builds.items[search->build].command->began;
    int best = 0;
    uint32_t link = map_get(&matching->first_by_key, key);
    Match match = {NONE, link != 0};
    for (size_t steps = 0; link && steps < LONGEST_CHAIN; steps++) {
        uint32_t index = matching->links.items[link - 1].output;
        const Output *output = &all->outputs[index];
        link = matching->links.items[link - 1].next;
        if (output->written && output->written < began && output->build != search->build)
            continue;
        match.is_older = false;
        int points = score(search, exact, index);
        if (points > best)
            match.output = index, best = points;
    }
    match.is_older &= !link;
    return match;
}

static bool is_settled(Match match) {
    return match.output != NONE || match.is_older;
}

// A source is in its target's package or below. That of another repository is named without it.
static Match find_object(const Search *search) {
    Str package = search->subject;
    do {
        package = path_directory(package);
        Match match =
            follow_chain(search, source_key(package, search->subject, search->tool), true);
        if (is_settled(match))
            return match;
    } while (package.size);
    return follow_chain(search, key_of(BY_STEM, file_stem(search->subject), search->tool), false);
}

static void prepare(Reconstruction *all) {
    if (!all->matching)
        all->matching = index_outputs(all);
}

uint32_t matching_find_twin(Reconstruction *all, size_t build, uint32_t output, Str mode) {
    prepare(all);
    Str path = output_path(all, output);
    Str transition = configuration_transition(path_configuration(path));
    uint32_t twin = NONE,
             link = map_get(&all->matching->first_by_key, key_of(BY_PATH, path_short(path), false));
    int best = -1;
    for (size_t steps = 0; link && steps < LONGEST_CHAIN; steps++) {
        uint32_t index = all->matching->links.items[link - 1].output;
        link = all->matching->links.items[link - 1].next;
        const Output *other = &all->outputs[index];
        if (!other->written || other->written >= all->builds.items[build].command->began)
            continue;
        Str folder = path_configuration(output_path(all, index));
        int points = 4 * str_equal(configuration_mode(folder), mode) +
                     2 * str_equal(configuration_transition(folder), transition) +
                     !configuration_has_transition(folder);
        if (points > best || (points == best && other->written > all->outputs[twin].written))
            twin = index, best = points;
    }
    return twin;
}

Match matching_find(Reconstruction *all, size_t build, const Run *described, const Spawn *spawn,
                    const Map *taken) {
    prepare(all);
    Str message = run_str(described, spawn->outputs.items[0]), subject = message_subject(message);
    bool tool = message_is_for_tool(message);
    Search search = {all, build, spawn, taken, subject, all->builds.items[build].mode, tool};
    if (label_is_absolute(subject)) {
        Label label = label_parse(subject);
        if (spawn_is_test(described, spawn))
            return follow_chain(&search, key_of(BY_TEST, label_plain(subject), false), true);
        return label.repository.size
                   ? (Match){NONE, false}
                   : follow_chain(&search, key_of(BY_PACKAGE, label.package, tool), false);
    }
    Match match = follow_chain(&search, key_of(BY_PATH, path_short(subject), tool), true);
    return is_settled(match) || !spawn_compiles_c(described, spawn) ? match : find_object(&search);
}

// Reads the compact log. Each entry refers only to earlier ones, so one pass suffices.
#include <log_compact.pb-c.h>

#include "bzwhy/base/map.h"
#include "bzwhy/base/pool_ring.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/read/arguments.h"
#include "log_reader.h"

// Ids are dense, but up to Bazel 7.3 a set is numbered before its members are written.
enum { LARGEST_ID_GAP = 1 << 22 };

// A directory is logged once and by relative paths, but spelled out wherever it is used. These
// bound the bytes that this adds; in real logs they are fewer than the log's own.
enum { FREE_GROWTH = 256 << 20, GROWTH_RATIO = 100 };

// Most strings are the files' paths and digests.
enum { FILES_BETWEEN_PAUSES = 8192 };

typedef enum {
    NODE_NONE,
    NODE_FILE,
    NODE_DIRECTORY,
    NODE_SET,
    NODE_PLACEMENTS,
    NODE_TREE,
    NODE_KINDS
} NodeKind;

// What an entry's id stands for in the Run. A directory becomes the set of its files.
typedef struct {
    NodeKind kind;
    uint32_t index;
} Node;

typedef struct {
    LogReader *reader;
    Run *run;
    Indexes nodes; // by id: index * NODE_KINDS + kind
    Map directory_by_set;
    bool dangling; // the current entry refers to something that the log did not define
    uint64_t growth;
    size_t files_at_pause;
    Indexes files, sets, trees, places;
    ArgumentReader arguments;
    Text path;
} Compact;

static Node find(Compact *compact, uint32_t id) {
    uint32_t node = id < compact->nodes.count ? compact->nodes.items[id] : NODE_NONE;
    if (node != NODE_NONE)
        return (Node){node % NODE_KINDS, node / NODE_KINDS};
    compact->dangling |= id != 0;
    return (Node){NODE_FILE, 0};
}

static Id path_of(const Compact *compact, Node node) {
    return node.kind == NODE_FILE        ? compact->run->files.items[node.index].path
           : node.kind == NODE_TREE      ? compact->run->trees.items[node.index].path
           : node.kind == NODE_DIRECTORY ? map_get(&compact->directory_by_set, node.index)
                                         : 0;
}

static bool define(Compact *compact, uint32_t id, Node node) {
    const Run *run = compact->run;
    if (id >
        run->files.count + run->sets.count + run->trees.count + run->spawns.count + LARGEST_ID_GAP)
        return log_corrupt(compact->reader, "an entry's id is out of sequence");
    if (id)
        *indexes_at(&compact->nodes, id) = node.index * NODE_KINDS + node.kind;
    return true;
}

static uint32_t find_set(Compact *compact, uint32_t id, NodeKind kind) {
    Node node = find(compact, id);
    compact->dangling |= id != 0 && node.kind != kind;
    return node.kind == kind ? node.index : 0;
}

static List take(Compact *compact, Indexes *indexes) {
    List list = run_list(compact->run, indexes->items, indexes->count);
    indexes->count = 0;
    return list;
}

static uint32_t take_set(Compact *compact) {
    FileSet set = {.files = take(compact, &compact->files)};
    set.sets = take(compact, &compact->sets);
    set.trees = take(compact, &compact->trees);
    set.places = take(compact, &compact->places);
    return run_add_set(compact->run, set);
}

static bool may_grow(Compact *compact, uint64_t size) {
    compact->growth += size;
    return compact->growth <= FREE_GROWTH + GROWTH_RATIO * stream_offset(compact->reader->stream);
}

static Id join(Compact *compact, Id directory, Str name) {
    if (!may_grow(compact, sizeof(File) + run_str(compact->run, directory).size + name.size))
        return directory;
    text_truncate(&compact->path, 0);
    text_add(&compact->path, run_str(compact->run, directory));
    text_add_char(&compact->path, '/');
    text_add(&compact->path, name);
    return pool_intern(compact->run->pool, text_str(&compact->path));
}

static Node read_directory(Compact *compact, const Log__Directory *directory) {
    LogReader *reader = compact->reader;
    Id path = log_intern(reader, directory->path);
    for (size_t i = 0; i < directory->n_files; i++) {
        const Log__File *file = directory->files[i];
        Id inner = join(compact, path, utf8_undouble(proto_str(file->path), &reader->text));
        vec_push(&compact->files, log_add_file(reader, inner, file->digest));
    }
    uint32_t set = take_set(compact);
    if (path)
        *map_slot(&compact->directory_by_set, set) = path;
    return (Node){NODE_DIRECTORY, set};
}

static void add_members(Compact *compact, const uint32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Node node = find(compact, ids[i]);
        compact->dangling |= node.kind == NODE_PLACEMENTS;
        Indexes *members = node.kind == NODE_FILE   ? &compact->files
                           : node.kind == NODE_TREE ? &compact->trees
                                                    : &compact->sets;
        if (ids[i])
            vec_push(members, node.index);
    }
}

static Node read_input_set(Compact *compact, const Log__InputSet *set) {
    add_members(compact, set->sets, set->n_sets);
    add_members(compact, set->members, set->n_members);
    add_members(compact, set->files, set->n_files);
    add_members(compact, set->directories, set->n_directories);
    add_members(compact, set->symlinks, set->n_symlinks);
    return (Node){NODE_SET, take_set(compact)};
}

static void add_placement(Compact *compact, Id place, Node node) {
    const Run *run = compact->run;
    if (node.kind == NODE_FILE) {
        vec_push(&compact->files, node.index);
        vec_push(&compact->places, place);
    } else if (node.kind == NODE_DIRECTORY && may_grow(compact, 0)) {
        size_t prefix = run_str(run, path_of(compact, node)).size + 1;
        vec_each (file, &run->sets.items[node.index].files) {
            Str inner = str_from(run_str(run, run->files.items[*file].path), prefix);
            vec_push(&compact->files, *file);
            vec_push(&compact->places, join(compact, place, inner));
        }
    } else {
        compact->dangling = true;
    }
}

static Node read_placement_set(Compact *compact, const Log__PlacementSet *set) {
    for (size_t i = 0; i < set->n_sets; i++)
        vec_push(&compact->sets, find_set(compact, set->sets[i], NODE_PLACEMENTS));
    for (size_t i = 0; i < set->n_placements; i++)
        add_placement(compact, log_intern(compact->reader, set->placements[i]->place),
                      find(compact, set->placements[i]->id));
    return (Node){NODE_PLACEMENTS, take_set(compact)};
}

static Node read_runfiles_tree(Compact *compact, const Log__RunfilesTree *logged) {
    LogReader *reader = compact->reader;
    RunfilesTree tree = {
        .path = log_intern(reader, logged->path),
        .files = find_set(compact, logged->files, NODE_SET),
        .symlinks = find_set(compact, logged->symlinks, NODE_PLACEMENTS),
        .root_symlinks = find_set(compact, logged->root_symlinks, NODE_PLACEMENTS),
        .legacy_external = logged->legacy_external,
    };
    tree.empty_files = log_list(reader, logged->empty_files, logged->n_empty_files);
    if (logged->repo_mapping)
        tree.repo_mapping = log_add_file(reader, join(compact, tree.path, str("_repo_mapping")),
                                         logged->repo_mapping->digest);
    vec_push(&compact->run->trees, tree);
    return (Node){NODE_TREE, (uint32_t)compact->run->trees.count - 1};
}

static void read_outputs(Compact *compact, const Log__Spawn *logged, Spawn *spawn) {
    for (size_t i = 0; i < logged->n_outputs; i++) {
        const Log__Output *output = logged->outputs[i];
        uint32_t id = output->id | output->file | output->directory | output->symlink;
        Node node = find(compact, id);
        vec_push(&compact->places,
                 id ? path_of(compact, node) : log_intern(compact->reader, output->missing_path));
        if (id && node.kind == NODE_FILE)
            vec_push(&compact->files, node.index);
        List inside = compact->run->sets.items[node.kind == NODE_DIRECTORY ? node.index : 0].files;
        if (may_grow(compact, (uint64_t)inside.count * sizeof *inside.items))
            vec_each (file, &inside)
                vec_push(&compact->files, *file);
    }
    spawn->outputs = take(compact, &compact->places);
    spawn->produced = take(compact, &compact->files);
}

static bool read_spawn(Compact *compact, Str encoded) {
    LogReader *reader = compact->reader;
    List args = arguments_take(&compact->arguments, reader->run, &encoded);
    const Log__Spawn *logged = proto_unpack(&log__spawn__descriptor, encoded, &reader->record);
    if (!logged || logged->n_args)
        return log_corrupt(reader, "a spawn is malformed");
    Spawn spawn = {
        .args = args,
        .inputs = find_set(compact, logged->inputs, NODE_SET),
        .exit_code = logged->exit_code,
        .timeout_millis = logged->timeout_millis,
        .cache_hit = logged->cache_hit,
        .cacheable = logged->cacheable,
        .remotable = logged->remotable,
        .remote_cacheable = logged->remote_cacheable,
    };
    spawn.label = log_intern(reader, logged->label);
    spawn.mnemonic = log_intern(reader, logged->mnemonic);
    spawn.runner = log_intern(reader, logged->runner);
    spawn.status = log_intern(reader, logged->status);
    spawn.env = log_pairs(reader, logged->env, logged->n_env);
    read_outputs(compact, logged, &spawn);
    return log_add_spawn(reader, spawn, logged->platform, logged->key, logged->metrics);
}

static void read_invocation(Compact *compact, const Log__Invocation *invocation) {
    LogReader *reader = compact->reader;
    Run *run = compact->run;
    run->build.hash_function =
        build_keep(&run->build, run_text(run, log_intern(reader, invocation->hash_function)));
    if (invocation->id.len)
        run->build.invocation_id =
            build_keep(&run->build, run_text(run, log_intern(reader, invocation->id)));
    run->runfiles_workspace = log_intern(reader, invocation->runfiles_workspace);
    run->sibling_layout = invocation->sibling_layout;
    run->oldest_bazel = run->runfiles_workspace ? 704 : 701;
    run->newest_bazel = run->runfiles_workspace ? 0 : 703;
}

// False for an entry that others cannot refer to.
static bool read_node(Compact *compact, const Log__Entry *entry, Node *node) {
    LogReader *reader = compact->reader;
    if (entry->file) {
        Id path = log_intern(reader, entry->file->path);
        *node = (Node){NODE_FILE, log_add_file(reader, path, entry->file->digest)};
    } else if (entry->unresolved_symlink) {
        Id path = log_intern(reader, entry->unresolved_symlink->path);
        *node = (Node){NODE_FILE, log_add_symlink(reader, path, entry->unresolved_symlink->target)};
    } else if (entry->input_set) {
        *node = read_input_set(compact, entry->input_set);
    } else if (entry->directory) {
        *node = read_directory(compact, entry->directory);
    } else if (entry->placement_set) {
        *node = read_placement_set(compact, entry->placement_set);
    } else if (entry->runfiles_tree) {
        *node = read_runfiles_tree(compact, entry->runfiles_tree);
    } else {
        return false;
    }
    return true;
}

static void pause_now_and_then(Compact *compact) {
    if (compact->run->files.count < compact->files_at_pause + FILES_BETWEEN_PAUSES)
        return;
    compact->files_at_pause = compact->run->files.count;
    pool_ring_pause(compact->run->pool);
}

static bool read_entry(void *context, Str record) {
    Compact *compact = context;
    LogReader *reader = compact->reader;
    const Log__Entry *entry = proto_unpack(&log__entry__descriptor, record, &reader->record);
    if (!entry || record.size == 0)
        return log_corrupt(reader, "not a log entry");

    Node node;
    if (read_node(compact, entry, &node)) {
        if (!define(compact, entry->id, node))
            return false;
    } else if (entry->spawn.len) {
        if (!read_spawn(compact, proto_str(entry->spawn)))
            return false;
    } else if (entry->symlink_action) {
        Symlink symlink = {.path = log_intern(reader, entry->symlink_action->path)};
        symlink.target = log_intern(reader, entry->symlink_action->target);
        vec_push(&compact->run->symlinks, symlink);
    } else if (entry->invocation) {
        if (reader->offset > 0)
            return log_corrupt(reader, "a second log starts here; give each as its own operand");
        read_invocation(compact, entry->invocation);
    }
    pause_now_and_then(compact);
    if (!may_grow(compact, 0))
        return error_set(reader->error, "refused: its directories expand more than 100-fold");
    return !compact->dangling || log_corrupt(reader, "an entry refers to one that is missing");
}

bool log_read_compact(LogReader *reader) {
    Compact compact = {.reader = reader, .run = reader->run};
    reader->run->format = "compact log";
    bool ok = log_each_record(reader, read_entry, &compact);
    vec_close(&compact.nodes);
    map_close(&compact.directory_by_set);
    vec_close(&compact.files);
    vec_close(&compact.sets);
    vec_close(&compact.trees);
    vec_close(&compact.places);
    arguments_close(&compact.arguments);
    text_close(&compact.path);
    return ok;
}

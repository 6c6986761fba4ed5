// The messages of a remote or disk cache, as text.
#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/base/units.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/store/store.h"
#include "bzwhy/viewer/view_evidence.h"
#include "fields.h"

enum { LONGEST_PATH = 4096 };

static void put_heading(Screen *screen, const char *type, Str key) {
    screen_put(screen, STYLE_BOLD, "%s%s%.*s", type, key.size ? " " : "", STR_ARG(key));
    screen_newline(screen);
}

// In the form that `bzwhy show` takes as a key.
static void end_with_digest(Screen *screen, const Reapi__Digest *digest) {
    if (digest)
        screen_put(screen, STYLE_DIM, "%.*s/%" PRId64, STR_ARG(proto_str(digest->hash)),
                   digest->size);
    screen_newline(screen);
}

static void put_digest(Screen *screen, const char *name, const Reapi__Digest *digest) {
    if (!digest)
        return;
    field_begin(screen, name, 0);
    end_with_digest(screen, digest);
}

static void put_action(Screen *screen, Entry entry, const Run *run) {
    const Spawn *spawn = run->spawns.items;
    put_heading(screen, "Action", entry.key);
    put_digest(screen, "Command", entry.action->command);
    put_digest(screen, "Input root", entry.action->input_root);
    if (spawn->timeout_millis)
        field_put(screen, "Timeout", 0, str(units_duration(spawn->timeout_millis).text));
    field_put(screen, "Cacheable", 0, str(spawn->cacheable ? "yes" : "no"));
    if (!entry.command)
        field_put_pairs(screen, run, "Platform", spawn->platform);
}

static void put_command(Screen *screen, const Reapi__Command *command, const Run *run) {
    const Spawn *spawn = run->spawns.items;
    put_heading(screen, "Command", str(""));
    field_put_arguments(screen, run, "Arguments", spawn->args);
    field_put_pairs(screen, run, "Environment", spawn->env);
    field_put_pairs(screen, run, "Platform", spawn->platform);
    if (command->working_directory.len)
        field_put(screen, "Directory", 0, proto_str(command->working_directory));
    for (uint32_t i = 0; i < spawn->outputs.count; i++)
        field_put(screen, "Outputs", i, run_str(run, spawn->outputs.items[i]));
}

static void put_symlink(Screen *screen, const char *directory, const Reapi__Symlink *link) {
    screen_put(screen, STYLE_PLAIN, "%s%.*s -> %.*s", directory, STR_ARG(proto_str(link->name)),
               STR_ARG(proto_str(link->target)));
    screen_newline(screen);
}

static void put_result(Screen *screen, Entry entry) {
    const Reapi__ActionResult *result = entry.result;
    put_heading(screen, "ActionResult", entry.action ? str("") : entry.key);
    field_begin(screen, "Exit code", 0);
    screen_put(screen, STYLE_PLAIN, "%d", result->exit_code);
    screen_newline(screen);
    int64_t start, end;
    if (entry_times(result, &start, &end))
        field_put(screen, "Time", 0, str(units_duration(end - start).text));
    if (result->execution && result->execution->worker.len)
        field_put(screen, "Worker", 0, proto_str(result->execution->worker));
    for (size_t i = 0; i < result->n_files; i++) {
        field_begin(screen, "Files", i);
        screen_put(screen, STYLE_PLAIN, "%.*s  ", STR_ARG(proto_str(result->files[i]->path)));
        end_with_digest(screen, result->files[i]->digest);
    }
    for (size_t i = 0; i < result->n_directories; i++) {
        const Reapi__OutputDirectory *directory = result->directories[i];
        field_begin(screen, "Trees", i);
        screen_put(screen, STYLE_PLAIN, "%.*s  ", STR_ARG(proto_str(directory->path)));
        end_with_digest(screen, directory->tree ? directory->tree : directory->root);
    }
    for (size_t i = 0; i < result->n_symlinks; i++) {
        field_begin(screen, "Symlinks", i);
        put_symlink(screen, "", result->symlinks[i]);
    }
    put_digest(screen, "Stdout", result->stdout_digest);
    put_digest(screen, "Stderr", result->stderr_digest);
}

typedef struct {
    const Reapi__Directory *directory;
    const char *path; // ends in a slash, or is empty
} Visit;

typedef struct {
    const Reapi__Tree *tree;
    Map child_by_hash; // an index plus one
    Indexes seen;
    VEC(Visit) visits;
    Arena arena;
} Walk;

// A Tree names its directories only by the hashes of their bytes.
static void index_children(Walk *walk) {
    for (uint32_t i = 0; i < walk->tree->n_children; i++) {
        const Reapi__Directory *child = walk->tree->children[i];
        uint8_t *bytes = arena_alloc(&walk->arena, reapi__directory__get_packed_size(child));
        Digest digest = digest_of((Str){(const char *)bytes, reapi__directory__pack(child, bytes)});
        *map_slot(&walk->child_by_hash, hash_str(str(digest_hex(&digest).text))) = i + 1;
    }
}

// Each directory is listed once. One that repeats or is missing appears with its digest alone.
static void put_directory(Screen *screen, Walk *walk, Visit visit) {
    const Reapi__Directory *directory = visit.directory;
    for (size_t i = 0; i < directory->n_files; i++) {
        screen_put(screen, STYLE_PLAIN, "  %s%.*s  ", visit.path,
                   STR_ARG(proto_str(directory->files[i]->name)));
        end_with_digest(screen, directory->files[i]->digest);
    }
    for (size_t i = 0; i < directory->n_symlinks; i++) {
        screen_move(screen, 2);
        put_symlink(screen, visit.path, directory->symlinks[i]);
    }
    for (size_t i = 0; i < directory->n_directories; i++) {
        const Reapi__DirectoryNode *node = directory->directories[i];
        Str hash = node->digest ? proto_str(node->digest->hash) : str("");
        const char *path =
            arena_printf(&walk->arena, "%s%.*s/", visit.path, STR_ARG(proto_str(node->name)));
        screen_put(screen, STYLE_PLAIN, "  %s  ", path);
        end_with_digest(screen, node->digest);
        uint32_t child = map_get(&walk->child_by_hash, hash_str(hash));
        if (child && strlen(path) < LONGEST_PATH && indexes_visit(&walk->seen, child, true))
            vec_push(&walk->visits, (Visit){walk->tree->children[child - 1], path});
    }
}

static void put_tree(Screen *screen, Entry entry) {
    Walk walk = {.tree = entry.tree};
    put_heading(screen, "Tree", entry.key);
    index_children(&walk);
    vec_push(&walk.visits, (Visit){entry.tree->root, ""});
    for (size_t i = 0; i < walk.visits.count; i++)
        put_directory(screen, &walk, walk.visits.items[i]);
    // Under another hash function, where these belong is unknown.
    for (size_t i = 0; walk.visits.count == 1 && i < entry.tree->n_children; i++)
        put_directory(screen, &walk, (Visit){entry.tree->children[i], "…/"});
    map_close(&walk.child_by_hash);
    vec_close(&walk.seen);
    vec_close(&walk.visits);
    arena_close(&walk.arena);
}

void view_entry(Entry entry, bool show_secrets, const ViewOptions *options, Text *out) {
    Pool pool;
    Run run;
    Secrets secrets;
    Screen screen;
    pool_init(&pool);
    run_init(&run, &pool, "");
    secrets_init(&secrets);
    screen_init(&screen, options, out);
    ArgumentReader arguments = {0};
    entry_add_spawn(&run, entry, &arguments);
    arguments_close(&arguments);
    if (!show_secrets)
        mask_runs(&run, 1, &secrets);
    if (entry.action)
        put_action(&screen, entry, &run);
    if (entry.command)
        put_command(&screen, entry.command, &run);
    if (entry.result)
        put_result(&screen, entry);
    if (entry.tree)
        put_tree(&screen, entry);
    screen_close(&screen);
    secrets_close(&secrets);
    run_close(&run);
    pool_close(&pool);
}

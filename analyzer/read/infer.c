#include "infer.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/base/text.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/rule_set.h"

// A C++ target in one configuration.
typedef struct {
    Id label;
    Indexes objects; // files
    uint32_t set;
} Target;

typedef struct {
    Run *run;
    Id compile, archive, link, test;
    VEC(Target) targets;
    Map by_name;         // to a target's index plus one
    Map by_path;         // to a produced file
    const Map *readable; // the only paths, without their configuration, to infer as inputs; or NULL
    Indexes is_plain;    // by argument: it is known to name no output
    Text text;
} Inference;

Str infer_without_configuration(Str path) {
    if (str_skip(&path, "bazel-out/"))
        str_cut(&path, '/');
    return path;
}

static bool cut_suffix(Str *s, const char *suffix) {
    bool found = str_ends(*s, suffix);
    s->size -= found ? strlen(suffix) : 0;
    return found;
}

static Id make_label(Inference *inference, Str directory, Str name) {
    Str package = infer_without_configuration(directory);
    Text *text = &inference->text;
    str_cut(&package, '/'); // bin, genfiles or testlogs
    text_truncate(text, 0);
    if (str_skip(&package, "external/")) {
        text_add_char(text, '@');
        text_add(text, str_cut(&package, '/'));
    }
    text_add(text, str("//"));
    text_add(text, package);
    text_add_char(text, ':');
    text_add(text, name);
    return pool_intern(inference->run->pool, text_str(text));
}

static uint64_t target_key(Str directory, Str name) {
    return hash_pair(hash_str(directory), hash_str(name));
}

static bool may_be_input(const Inference *inference, Str path) {
    return !inference->readable ||
           map_get(inference->readable, hash_str(infer_without_configuration(path)));
}

// PACKAGE/_objs/NAME/source.o
static void name_compile(Inference *inference, Spawn *spawn, uint32_t file, Str path) {
    Str rest = path, directory = str_cut_at(&rest, "/_objs/");
    if (!rest.size)
        return;
    Str name = str_cut(&rest, '/');
    uint32_t *slot = map_slot(&inference->by_name, target_key(directory, name));
    if (!*slot) {
        vec_push(&inference->targets, (Target){.label = make_label(inference, directory, name)});
        *slot = (uint32_t)inference->targets.count;
    }
    Target *target = &inference->targets.items[*slot - 1];
    if (may_be_input(inference, path))
        vec_push(&target->objects, file);
    spawn->label = target->label;
    spawn->mnemonic = inference->compile;
}

// testlogs/PACKAGE/NAME/[shard_1_of_2/]test.log
static void name_test(Inference *inference, Spawn *spawn, Str path) {
    Str part, directory = path_test_directory(path, &part);
    spawn->label = make_label(inference, path_directory(directory), path_base(directory));
    spawn->mnemonic = inference->test;
}

// PACKAGE/NAME, PACKAGE/libNAME.a or PACKAGE/libNAME.so, where NAME has objects.
static void name_link(Inference *inference, Spawn *spawn, Str path) {
    Str directory = path_directory(path), name = path_base(path);
    uint32_t index = map_get(&inference->by_name, target_key(directory, name));
    bool archive = cut_suffix(&name, ".a") || cut_suffix(&name, ".lo");
    if (!index && (archive || cut_suffix(&name, ".so")) && str_skip(&name, "lib")) {
        cut_suffix(&name, ".pic");
        index = map_get(&inference->by_name, target_key(directory, name));
    }
    if (!index) {
        // One with no sources of its own. Nothing but C++ rules numbers its param file 2.
        Text *params = &inference->text;
        text_truncate(params, 0);
        text_add(params, path);
        text_add(params, str("-2.params"));
        if (pool_find(inference->run->pool, text_str(params)))
            spawn->mnemonic = archive ? inference->archive : inference->link;
        return;
    }
    Target *target = &inference->targets.items[index - 1];
    if (!target->set) {
        List objects = run_list(inference->run, target->objects.items, target->objects.count);
        target->set = run_add_set(inference->run, (FileSet){.files = objects});
    }
    spawn->label = target->label;
    spawn->mnemonic = archive ? inference->archive : inference->link;
    if (!spawn->inputs)
        spawn->inputs = target->set;
}

static void name_by_outputs(Inference *inference, Spawn *spawn) {
    vec_each (file, &spawn->produced) {
        Id id = inference->run->files.items[*file].path;
        Str path = run_str(inference->run, id);
        if (spawn->args.count && may_be_input(inference, path))
            *map_slot(&inference->by_path, id) = *file;
        if (str_ends(path, ".o") || str_ends(path, ".obj"))
            name_compile(inference, spawn, *file, path);
    }
    vec_each (output, &spawn->outputs) {
        Str path = run_str(inference->run, *output);
        if (str_starts(infer_without_configuration(path), "testlogs/") &&
            str_ends_one_of(path, "/test.log /test.xml"))
            name_test(inference, spawn, path);
    }
}

static bool produces(const Spawn *spawn, uint32_t file) {
    // A spawn's files are added together, so their indexes are a range.
    List own = spawn->produced;
    return own.count && file >= own.items[0] && file <= own.items[own.count - 1];
}

// A command that spells out another action's output reads it.
static void add_named_inputs(Inference *inference, Spawn *spawn, Indexes *files) {
    Run *run = inference->run;
    files->count = 0;
    vec_each (arg, &spawn->args) {
        uint32_t *is_plain = indexes_at(&inference->is_plain, *arg);
        if (*is_plain)
            continue;
        *is_plain = true;
        for (const char *at = run_text(run, *arg); (at = strstr(at, "bazel-out/"));) {
            *is_plain = false;
            Str path = {at, strcspn(at, " \t\n\"';:,)|&<>")};
            uint32_t file = map_get(&inference->by_path, pool_find(run->pool, path));
            if (file && !produces(spawn, file))
                vec_push(files, file);
            at += path.size;
        }
    }
    if (!files->count)
        return;
    indexes_sort_unique(files);
    FileSet set = {.files = run_list(run, files->items, files->count),
                   .sets = run_list(run, &spawn->inputs, spawn->inputs != 0)};
    spawn->inputs = run_add_set(run, set);
}

static Id mnemonic_of(Run *run, ActionRole role) {
    return pool_intern(run->pool, str(action_type_built_in(role)->mnemonic));
}

static Inference infer_names(Run *run, const Map *readable) {
    Inference inference = {.run = run,
                           .readable = readable,
                           .compile = mnemonic_of(run, ROLE_COMPILE),
                           .archive = mnemonic_of(run, ROLE_ARCHIVE),
                           .link = mnemonic_of(run, ROLE_LINK),
                           .test = mnemonic_of(run, ROLE_TEST)};
    vec_reserve(&inference.targets, 1);
    vec_each (spawn, &run->spawns)
        name_by_outputs(&inference, spawn);
    return inference;
}

// Ends an Inference. It only reads the pool, so two Runs can take this step at once.
static void infer_inputs(void *context) {
    Inference *inference = context;
    Run *run = inference->run;
    Indexes files = {0};
    vec_each (spawn, &run->spawns) {
        for (uint32_t i = 0; i < spawn->outputs.count && !spawn->mnemonic; i++)
            name_link(inference, spawn, run_str(run, spawn->outputs.items[i]));
        add_named_inputs(inference, spawn, &files);
    }
    vec_close(&files);
    vec_each (target, &inference->targets)
        vec_close(&target->objects);
    vec_close(&inference->targets);
    vec_close(&inference->is_plain);
    map_close(&inference->by_name);
    map_close(&inference->by_path);
    text_close(&inference->text);
}

void infer_spawns(Run *run) {
    Inference inference = infer_names(run, NULL);
    infer_inputs(&inference);
}

// A link is known by its objects, which are in `after` only if they were compiled again.
static void borrow_names(const Run *before, Run *after) {
    Map by_output = {0};
    vec_each (spawn, &before->spawns)
        if (spawn->outputs.count && spawn->mnemonic)
            *map_slot(&by_output, spawn->outputs.items[0]) =
                (uint32_t)(spawn - before->spawns.items) + 1;
    vec_each (spawn, &after->spawns) {
        uint32_t index = spawn->outputs.count ? map_get(&by_output, spawn->outputs.items[0]) : 0;
        if (index && !spawn->label) {
            spawn->label = before->spawns.items[index - 1].label;
            spawn->mnemonic = before->spawns.items[index - 1].mnemonic;
        }
    }
    map_close(&by_output);
}

void infer_pair(Run *before, Run *after) {
    // Where several builds wrote a path, it does not say whose file was read.
    bool one_build = !after->chosen_baselines.count;
    Map written = {0};
    vec_each (file, &after->files)
        if (one_build)
            *map_slot(&written, hash_str(infer_without_configuration(run_str(after, file->path)))) =
                1;
    Inference older = infer_names(before, &written), newer = infer_names(after, &written);
    Task task;
    task_start(&task, infer_inputs, &older);
    infer_inputs(&newer);
    task_finish(&task);
    if (before->pool == after->pool)
        borrow_names(before, after);
    map_close(&written);
}

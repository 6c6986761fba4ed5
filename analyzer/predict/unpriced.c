// Changes that only Bazel can price: to the files that define targets, and to files that those take
// in although no recorded action has read them. Each is named, with how far it may reach.
#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "relevance.h"
#include "workspace_files.h"

// Each takes a walk of the graph. The rest are only named.
enum { MOST_MEASURED = 16, MOST_TARGETS = 100 };
enum { SCRIPT_LIMIT = 1 << 20 };

typedef struct {
    Outlook *outlook;
    Relevance relevance;
    const char *workspace;
    BuildFileWords *words; // for each definition, once read
    VEC(const Definition *) modules;
    Text status_command;
    Indexes is_source; // by path
    Map told;          // paths
    Indexes changed;   // definitions
    size_t measured;
    Arena arena;
} Survey;

static void add_targets(Survey *survey, const bool *nodes, const Definition *own,
                        PredictedCause *cause, Map *seen) {
    const Graph *graph = &survey->outlook->record->graph;
    Arena *arena = &survey->outlook->prediction->arena;
    for (size_t i = 0; i < graph->nodes.count && cause->targets.count < MOST_TARGETS; i++) {
        uint32_t file = survey->relevance.file_by_node.items[i];
        if (!nodes[i] ||
            (own && (!file || own != &survey->relevance.definitions->files.items[file - 1])))
            continue;
        Str owner = spawn_owner(graph->nodes.items[i].run, graph->nodes.items[i].spawn);
        if (!(*map_slot(seen, hash_str(owner)))++)
            arena_push(arena, &cause->targets, arena_str(arena, owner));
    }
}

// Adds to the nodes all that is downstream of them, and counts them as able to run.
static void widen(Outlook *outlook, bool *nodes) {
    const Graph *graph = &outlook->record->graph;
    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    graph_spread(graph, &graph->users, nodes, false, reached);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        nodes[i] = (nodes[i] || reached[i]) && outlook->record->needed[i];
        outlook->reruns[i] |= nodes[i];
    }
    free(reached);
}

// `through` is the definition by way of which the file matters, or NULL.
static void add_change(Survey *survey, Prospect prospect, BuildChange change,
                       const Definition *through) {
    Outlook *outlook = survey->outlook;
    Prediction *prediction = outlook->prediction;
    if ((*map_slot(&survey->told, hash_str(str(change.name))))++)
        return;
    PredictedCause cause = cause_of(prediction, prospect, CAUSE_SOURCE, change);
    if (through)
        vec_push(&survey->changed,
                 (uint32_t)(through - survey->relevance.definitions->files.items));
    if (through && survey->measured++ < MOST_MEASURED) {
        bool *nodes = memory_alloc(outlook->record->graph.nodes.count, sizeof *nodes);
        Map seen = {0};
        relevance_mark_nodes(&survey->relevance, (List){vec_last(&survey->changed), 1}, nodes);
        widen(outlook, nodes);
        cause.cost = outlook_cost(outlook, nodes);
        add_targets(survey, nodes, through, &cause, &seen);
        add_targets(survey, nodes, NULL, &cause, &seen);
        map_close(&seen);
        free(nodes);
    }
    arena_push(&prediction->arena, &prediction->uncounted, cause);
}

static bool matters(const Survey *survey, const Definition *file) {
    return file && survey->relevance.matters[file - survey->relevance.definitions->files.items];
}

static const Strings *strings_of(Survey *survey, const Definition *file) {
    BuildFileWords *words = &survey->words[file - survey->relevance.definitions->files.items];
    if (!words->hash)
        *words = definition_read(survey->workspace, file->path, &survey->arena);
    return &words->strings;
}

static bool names(const Strings *strings, Str path) {
    vec_each (string, strings) {
        Str text = str(*string);
        if (str_ends(text, path.data) &&
            (text.size == path.size || strchr(":/", text.data[text.size - path.size - 1])))
            return true;
    }
    return false;
}

static bool has_glob(const Strings *strings, const char *path) {
    vec_each (string, strings)
        if (strchr(*string, '*') && build_file_glob_matches(*string, path))
            return true;
    return false;
}

// The glob may be in a macro.
static bool is_globbed(Survey *survey, const Definition *package, const char *path) {
    vec_each (reference, &package->references) {
        const Definition *macros = definitions_find(survey->relevance.definitions, str(*reference));
        if (macros && has_glob(strings_of(survey, macros), path))
            return true;
    }
    return has_glob(strings_of(survey, package), path);
}

static void check_other(Survey *survey, BuildChange change) {
    const Definition *package = relevance_find_package(&survey->relevance, str(change.name));
    size_t folder = package ? path_directory(str(package->path)).size : 0;
    Str inner = str_from(str(change.name), folder + (folder > 0));
    if (matters(survey, package) && names(strings_of(survey, package), inner))
        add_change(survey, UNCOUNTED_NAMED_FILE, change, package);
    else if (matters(survey, package) && is_globbed(survey, package, inner.data))
        add_change(survey, UNCOUNTED_GLOBBED_FILE, change, package);
    vec_each (module, &survey->modules)
        if (names(strings_of(survey, *module), inner))
            add_change(survey, UNCOUNTED_NAMED_FILE, change, *module);
    if (survey->status_command.size &&
        (str_contains(text_str(&survey->status_command), change.name)))
        add_change(survey, UNCOUNTED_NAMED_FILE, change, NULL);
}

static bool is_source(Survey *survey, const char *path) {
    const Pool *pool = survey->outlook->record->graph.runs.items->run->pool;
    Id id = pool_find(pool, str(path));
    return id && *indexes_at(&survey->is_source, id);
}

// Nothing tells what the file held, so the values only say whether it is there.
static BuildChange change_of(const char *path, bool before, bool after) {
    return (BuildChange){.kind = CHANGE_FILE,
                         .name = path,
                         .before = before ? "" : NULL,
                         .after = after ? "" : NULL};
}

static void check_workspace(Survey *survey) {
    const Definitions *definitions = survey->relevance.definitions;
    int64_t checked = survey->outlook->record->checked;
    vec_each (file, &definitions->files)
        if (file->since > checked && matters(survey, file))
            add_change(survey, UNCOUNTED_DEFINITION, change_of(file->path, true, file->hash), file);
    vec_each (path, &definitions->others)
        if (!is_source(survey, *path) &&
            workspace_file_state(survey->workspace, *path).changed > checked)
            check_other(survey, change_of(*path, true, true));
}

static bool has_same_words(const Revision *revision, const RevisedFile *revised,
                           const Definition *file) {
    Text source = {0};
    Arena scratch = {0};
    bool same = !revision->alone && !revised->removed &&
                revision->load(revision->context, revised, &source) &&
                build_file_words(text_str(&source), &scratch).hash == file->hash;
    arena_close(&scratch);
    text_close(&source);
    return same;
}

static void check_revised(Survey *survey, const Revision *revision, const RevisedFile *revised) {
    Str path = str(revised->path);
    BuildChange change = change_of(revised->path, !revised->added, !revised->removed);
    BuildFileKind kind = build_file_kind(path);
    const Definition *file = definitions_find(survey->relevance.definitions, path);
    if (!kind) {
        if (!is_source(survey, revised->path))
            check_other(survey, change);
    } else if (matters(survey, file)) {
        if (survey->measured >= MOST_MEASURED || !has_same_words(revision, revised, file))
            add_change(survey, UNCOUNTED_DEFINITION, change, file);
    } else if (kind == BUILD_FILE_MODULE ||
               (kind == BUILD_FILE_PACKAGE &&
                relevance_covers(&survey->relevance, path_directory(path)))) {
        add_change(survey, UNCOUNTED_DEFINITION, change, NULL);
    }
}

// The command and its script, if a needed action reads what they print.
static void read_status_command(Survey *survey) {
    const Record *record = survey->outlook->record;
    const char *command =
        option_value(options_find(&survey->outlook->build->options, "workspace_status_command"));
    bool is_read = false;
    for (size_t i = 0; command && i < record->graph.files.count; i++)
        is_read |= record->readers[i].any && !record->graph.files.items[i].producer &&
                   file_stamp(run_str(record->graph.runs.items->run,
                                      record->graph.files.items[i].origin)) == STAMP_STABLE;
    if (!is_read)
        return;
    text_add(&survey->status_command, str(command));
    for (Str rest = str(command); rest.size;) {
        Str word = str_cut(&rest, ' ');
        const char *path =
            arena_printf(&survey->arena, "%s/%.*s", survey->workspace, STR_ARG(word));
        files_read_plain(path, SCRIPT_LIMIT, &survey->status_command);
    }
}

// What only a later build in another mode has read is still new to this one, unless that was for an
// action that both share, such as a tool's.
static void note_sources(Survey *survey, const GraphRun *layer, const bool *needed_sets) {
    const Record *record = survey->outlook->record;
    const GraphFile *files = &record->graph.files.items[layer->first_file];
    const Readers *readers = &record->readers[layer->first_file];
    bool is_own = !record->checker || !moves_outputs(&layer->run->build, record->checker);
    for (size_t i = 0; i < layer->run->files.count; i++)
        *indexes_at(&survey->is_source, files[i].origin) |=
            readers[i].any && (is_own || readers[i].first <= record->checker->number);
    for (size_t i = 0; !is_own && i < layer->run->sets.count; i++)
        if (needed_sets[layer->first_set + i])
            vec_each (file, &layer->run->sets.items[i].files)
                *indexes_at(&survey->is_source, files[*file].origin) = true;
}

// An object is new to these targets if it had gone, or if only a build of others has linked it.
static bool is_new_object(const Record *record, size_t node) {
    const ObjectUse *use = &record->object_uses[node];
    return record->ghosts[node] || (record->checker && use->own.first > record->checker->number &&
                                    use->siblings.any && use->siblings.first < use->own.first);
}

// A source may have another object too, as a.o is beside a.pic.o.
static void forget_new_sources(Survey *survey) {
    const Record *record = survey->outlook->record;
    bool any = false;
    for (int is_old = 0; is_old <= any; is_old++)
        for (size_t i = 0; i < record->graph.nodes.count; i++) {
            const Node *node = &record->graph.nodes.items[i];
            if (is_new_object(record, i) == is_old || (is_old && !record->needed[i]))
                continue;
            *indexes_at(&survey->is_source, spawn_main_source(node->run, node->spawn)) = is_old;
            any = true;
        }
}

static void survey_init(Survey *survey, Outlook *outlook) {
    const Record *record = outlook->record;
    const Definitions *definitions = record->request->definitions;
    *survey = (Survey){.outlook = outlook,
                       .workspace = record->request->surroundings->workspace,
                       .words = memory_alloc(definitions->files.count, sizeof *survey->words)};
    relevance_init(&survey->relevance, record);
    const Graph *graph = &record->graph;
    bool *needed_sets = memory_alloc(graph->vertex_count, sizeof *needed_sets);
    if (graph->runs.count > 1)
        graph_spread(graph, &graph->inputs, record->needed, false, needed_sets);
    vec_each (layer, &graph->runs)
        note_sources(survey, layer, needed_sets);
    free(needed_sets);
    forget_new_sources(survey);
    vec_each (file, &definitions->files)
        if (build_file_kind(str(file->path)) == BUILD_FILE_MODULE)
            arena_push(&survey->arena, &survey->modules, file);
    read_status_command(survey);
}

void unpriced_predict(Outlook *outlook) {
    const Revision *revision = outlook->record->request->revision;
    Survey survey;
    survey_init(&survey, outlook);
    for (size_t i = 0; revision && i < revision->files.count; i++)
        check_revised(&survey, revision, &revision->files.items[i]);
    if (!revision || !revision->alone)
        check_workspace(&survey);
    if (survey.measured > MOST_MEASURED) {
        bool *nodes = memory_alloc(outlook->record->graph.nodes.count, sizeof *nodes);
        relevance_mark_nodes(&survey.relevance,
                             (List){survey.changed.items, (uint32_t)survey.changed.count}, nodes);
        widen(outlook, nodes);
        free(nodes);
    }
    relevance_close(&survey.relevance);
    free(survey.words);
    vec_close(&survey.is_source);
    vec_close(&survey.changed);
    map_close(&survey.told);
    text_close(&survey.status_command);
    arena_close(&survey.arena);
}

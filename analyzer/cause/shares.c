// Splits the cost of a cause that consists of files among the files and their directories.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "describe.h"

// Each 64 files take one pass over the build. Beyond this, only the costliest directories' files
// are priced.
enum { MOST_PRICED_FILES = 1024, DIRECTORIES_SHOWN = 4 };

// A file or a directory.
typedef struct {
    Str name;
    Cost cost;
    uint32_t index;     // its place before sorting
    uint32_t directory; // of a file
    uint32_t files;     // of a directory
    const Finding *finding;
} Part;

typedef VEC(Part) Parts;

static int compare_parts(const void *left, const void *right) {
    const Part *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : COMPARE(a->index, b->index);
}

// Prices the first `count` parts. `part_by_finding` holds a part's place + 1.
static void price(Inquiry *inquiry, Part *parts, size_t count, Indexes *part_by_finding) {
    uint64_t *bits = memory_alloc(inquiry->findings.count, sizeof *bits);
    Reach *reach = memory_alloc(inquiry->report->actions.count, sizeof *reach);
    for (size_t first = 0; first < count; first += 64) {
        for (size_t i = 0; i < inquiry->findings.count; i++) {
            size_t part = *indexes_at(part_by_finding, i);
            bool included = part > first && part <= first + 64 && part <= count;
            bits[i] = included ? UINT64_C(1) << (part - 1 - first) : 0;
        }
        inquiry_spread(inquiry, bits, reach);
        vec_each (action, &inquiry->report->actions)
            for (uint64_t left = reach[action - inquiry->report->actions.items].total;
                 left && action->reran;)
                cost_add(&parts[first + bits_take(&left)].cost, action->spawn);
    }
    free(bits);
    free(reach);
}

static uint32_t part_named(Parts *parts, Map *by_name, Str name) {
    uint32_t *slot = map_slot(by_name, hash_bytes(name.data, name.size));
    if (!*slot) {
        vec_push(parts, (Part){.name = name, .index = (uint32_t)parts->count});
        *slot = (uint32_t)parts->count;
    }
    return *slot - 1;
}

// The first `depth` directories of a path.
static Str directory_at(Str path, int depth) {
    Str directory = path_directory(path), rest = directory;
    for (int i = 0; i < depth && rest.size; i++)
        str_cut(&rest, '/');
    return (Str){directory.data, rest.size ? directory.size - rest.size - 1 : directory.size};
}

// Descends only until the files part into a few directories.
static void find_directories(Parts *files, Parts *directories) {
    enum { DEEPEST = 8 };
    for (int depth = 1; depth <= DEEPEST && directories->count < DIRECTORIES_SHOWN - 1; depth++) {
        Map by_name = {0};
        directories->count = 0;
        vec_each (file, files) {
            file->directory = part_named(directories, &by_name, directory_at(file->name, depth));
            directories->items[file->directory].files++;
        }
        map_close(&by_name);
    }
}

static void say_directories(const Scope *scope, Parts *directories) {
    Inquiry *inquiry = scope->inquiry;
    Strings names = {0};
    vec_sort(directories, compare_parts);
    vec_each (directory, directories) {
        Figure cost = inquiry->report->timed ? units_duration(directory->cost.millis)
                                             : units_of(directory->cost.spawns, "action");
        const char *name = directory->name.size ? say_brief(inquiry, directory->name, 40) : ".";
        if (directory->cost.spawns)
            vec_push(&names, say(inquiry, "%s/ (%s, %s)", name,
                                 units_of(directory->files, "file").text, cost.text));
    }
    bool several = names.count > 1;
    const char *list = say_list(inquiry, &names, DIRECTORIES_SHOWN);
    if (several)
        say_detail(scope, "By directory: %s.", list);
}

// `part_by_finding` names each finding's file, before and after.
static void price_directories(const Scope *scope, Parts *files, Indexes *part_by_finding) {
    Parts directories = {0};
    vec_reserve(&directories, DIRECTORIES_SHOWN);
    Indexes table = {0};
    find_directories(files, &directories);
    vec_each (part, part_by_finding)
        vec_push(&table, *part ? files->items[*part - 1].directory + 1 : 0);
    price(scope->inquiry, directories.items,
          directories.count < MOST_PRICED_FILES ? directories.count : MOST_PRICED_FILES, &table);

    vec_each (file, files)
        file->cost = directories.items[file->directory].cost;
    vec_sort(files, compare_parts);
    for (uint32_t i = 0; i < files->count; i++) {
        files->items[i].cost = (Cost){0};
        *indexes_at(&table, files->items[i].index) = i + 1;
    }
    vec_each (part, part_by_finding)
        if (*part)
            *part = *indexes_at(&table, *part - 1);
    say_directories(scope, &directories);
    vec_close(&directories);
    vec_close(&table);
}

static void add_file(const Scope *scope, const Part *file, bool priced) {
    Cause *cause = scope->cause;
    say_change(scope, file->finding);
    Change *change = vec_last(&cause->changes);
    change->name = say(scope->inquiry, "%.*s", STR_ARG(file->name));
    if (!priced)
        return;
    const char *name = change->before && change->after
                           ? change->name
                           : say(scope->inquiry, "%s (%s)", change->name, say_verb(change));
    vec_push(&cause->shares, (Share){name, file->cost});
}

// The headers of a new dependency all reach the same actions, and a table would only repeat that.
static bool came_together(const Cause *cause) {
    vec_each (change, &cause->changes)
        if (strcmp(say_verb(change), say_verb(cause->changes.items)) != 0 ||
            (change->before && change->after))
            return false;
    return cause->shares.count > DIRECTORIES_SHOWN &&
           vec_last(&cause->shares)->cost.spawns == cause->total.spawns;
}

static void say_names_only(const Scope *scope) {
    Cause *cause = scope->cause;
    Strings names = {0};
    vec_each (change, &cause->changes)
        vec_push(&names, change->name);
    cause->shares.count = cause->details.count = 0;
    say_detail(scope, "They are %s.", say_list(scope->inquiry, &names, 3));
}

void shares_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Parts files = {0};
    vec_reserve(&files, scope->findings.count + 1);
    Map by_name = {0};
    Indexes part_by_finding = {0};
    vec_each (finding, &scope->findings) {
        uint32_t part = part_named(&files, &by_name,
                                   path_short(run_str(inquiry->after, (*finding)->what.name)));
        files.items[part].finding = *finding;
        *indexes_at(&part_by_finding, (size_t)(*finding - inquiry->findings.items)) = part + 1;
    }
    if (files.count > DIRECTORIES_SHOWN)
        price_directories(scope, &files, &part_by_finding);
    size_t priced = files.count < MOST_PRICED_FILES ? files.count : MOST_PRICED_FILES;
    price(inquiry, files.items, priced, &part_by_finding);
    if (priced)
        qsort(files.items, priced, sizeof *files.items, compare_parts);
    for (size_t i = 0; i < files.count; i++)
        if (i >= priced || files.items[i].cost.spawns)
            add_file(scope, &files.items[i], i < priced);
    if (scope->cause->changes.count == 1)
        scope->cause->shares.count = 0;
    if (came_together(scope->cause))
        say_names_only(scope);
    scope->cause->changes_told = true;
    vec_close(&files);
    map_close(&by_name);
    vec_close(&part_by_finding);
}

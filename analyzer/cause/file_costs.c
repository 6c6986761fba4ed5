// Splits the cost of a group that consists of files among the files and their directories.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "headers_read.h"

// Each 64 files take one pass over the build. Beyond this, only the costliest directories' files
// are priced.
enum { MOST_PRICED_FILES = 1024, FEW_DIRECTORIES = 4 };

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

// Prices the first parts, and returns how many. `part_by_finding` holds a part's place + 1.
static size_t price(Inquiry *inquiry, const HeadersRead *reads, Parts *parts,
                    Indexes *part_by_finding) {
    size_t count = parts->count < MOST_PRICED_FILES ? parts->count : MOST_PRICED_FILES;
    uint64_t *bits = memory_alloc(inquiry->findings.count, sizeof *bits);
    Reach *reach = memory_alloc(inquiry->action_count, sizeof *reach);
    uint64_t *unread =
        reads->includes.loaded ? memory_alloc(inquiry->action_count, sizeof *unread) : NULL;
    inquiry->unread = unread;
    for (size_t first = 0; first < count; first += 64) {
        for (size_t i = 0; i < inquiry->findings.count; i++) {
            size_t part = *indexes_at(part_by_finding, i);
            bool included = part > first && part <= first + 64 && part <= count;
            bits[i] = included ? UINT64_C(1) << (part - 1 - first) : 0;
        }
        if (unread)
            headers_read_sift(inquiry, reads, bits, unread);
        spread_findings(inquiry, bits, reach);
        for (uint32_t i = 0; i < inquiry->action_count; i++)
            for (uint64_t left = reach[i].total; left && inquiry->actions[i].reran;)
                cost_add(&parts->items[first + bits_take(&left)].cost, inquiry->actions[i].spawn);
    }
    inquiry->unread = NULL;
    free(unread);
    free(bits);
    free(reach);
    return count;
}

static uint32_t part_named(Parts *parts, Map *by_name, Str name) {
    uint32_t *slot = map_slot(by_name, hash_str(name));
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
    for (int depth = 1; depth <= DEEPEST && directories->count < FEW_DIRECTORIES - 1; depth++) {
        Map by_name = {0};
        directories->count = 0;
        vec_each (file, files) {
            file->directory = part_named(directories, &by_name, directory_at(file->name, depth));
            directories->items[file->directory].files++;
        }
        map_close(&by_name);
    }
}

// Puts the files of the costliest directories first. `part_by_finding` names each finding's file,
// before and after.
static Shares price_directories(Inquiry *inquiry, const HeadersRead *reads, Parts *files,
                                Indexes *part_by_finding) {
    Parts directories = {0};
    vec_reserve(&directories, FEW_DIRECTORIES);
    Indexes table = {0};
    find_directories(files, &directories);
    vec_each (part, part_by_finding)
        vec_push(&table, *part ? files->items[*part - 1].directory + 1 : 0);
    price(inquiry, reads, &directories, &table);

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

    Shares shares = {0};
    vec_sort(&directories, compare_parts);
    vec_each (directory, &directories) {
        const char *name = arena_str(inquiry->arena, directory->name);
        if (directory->cost.spawns)
            arena_push(inquiry->arena, &shares,
                       (Share){.name = name, .files = directory->files, .cost = directory->cost});
    }
    vec_close(&directories);
    vec_close(&table);
    return shares;
}

static const char *digest_text(const Run *run, Id digest) {
    return digest == ABSENT ? NULL : run_text(run, digest);
}

void file_costs_find(const Group *group, Diagnosis *diagnosis) {
    Inquiry *inquiry = group->inquiry;
    const Run *run = inquiry->after;
    Parts files = {0};
    vec_reserve(&files, group->findings.count + 1);
    Map by_name = {0};
    Indexes part_by_finding = {0};
    vec_each (finding, &group->findings) {
        uint32_t part =
            part_named(&files, &by_name, path_short(run_str(run, (*finding)->what.name)));
        files.items[part].finding = *finding;
        *indexes_at(&part_by_finding, (size_t)(*finding - inquiry->findings.items)) = part + 1;
    }
    // A single file is all that there is to blame.
    HeadersRead reads = files.count > 1 ? headers_read_find(inquiry) : (HeadersRead){0};
    if (files.count > FEW_DIRECTORIES)
        diagnosis->directories = price_directories(inquiry, &reads, &files, &part_by_finding);
    size_t priced = price(inquiry, &reads, &files, &part_by_finding);
    headers_read_close(&reads);
    if (priced)
        qsort(files.items, priced, sizeof *files.items, compare_parts);
    for (const Part *file = files.items; file < files.items + files.count; file++) {
        bool has_price = file < files.items + priced;
        if (has_price && !file->cost.spawns)
            continue;
        const Difference *what = &file->finding->what;
        arena_push(inquiry->arena, &diagnosis->changes,
                   (BuildChange){.kind = CHANGE_FILE,
                                 .name = file->name.data,
                                 .before = digest_text(run, what->before),
                                 .after = digest_text(run, what->after)});
        if (has_price)
            arena_push(inquiry->arena, &diagnosis->file_costs, file->cost);
    }
    vec_close(&files);
    map_close(&by_name);
    vec_close(&part_by_finding);
}

// Does for a folder of logs what publishing each in turn would do.
#include <sys/stat.h>

#include "bzwhy/base/files.h"
#include "bzwhy/read/read.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/fleet.h"
#include "bzwhy/team/price.h"
#include "bzwhy/team/withhold.h"

// An Abstract's id is its path.
static bool load_log(void *context, const Abstract *abstract, Run *run, Error *error) {
    (void)context;
    if (!read_run(abstract->id, run, NULL, error))
        return false;
    withhold_secrets(run);
    return !(run->lacks & (LACKS_COMMANDS | LACKS_INPUTS)) ||
           error_set(error, "%s is no execution log", abstract->id);
}

static bool add_log(const char *path, const char *machine, Abstracts *abstracts, Error *error) {
    Pool pool;
    Run run;
    struct stat status;
    pool_init(&pool);
    run_init(&run, &pool, path);
    bool ok = load_log(NULL, &(Abstract){.id = path}, &run, error);
    if (ok) {
        Abstract abstract = abstract_of(&run, &abstracts->arena);
        abstract.id = path;
        abstract.name = "";
        abstract.machine = machine;
        abstract.origin = abstracts->count;
        if (!abstract.finished && stat(path, &status) == 0)
            abstract.finished = (int64_t)status.st_mtime * 1000;
        vec_push(abstracts, abstract);
    }
    run_close(&run);
    pool_close(&pool);
    return ok;
}

static bool add_folder(const char *directory, const char *machine, Abstracts *abstracts,
                       Strings *skipped, Error *error) {
    Arena *arena = &abstracts->arena;
    Strings names = {0};
    bool ok = files_list(directory, arena, &names, error);
    vec_each (name, &names) {
        Error problem;
        if (**name != '.' &&
            !add_log(arena_printf(arena, "%s/%s", directory, *name), machine, abstracts, &problem))
            vec_push(skipped, arena_strdup(arena, problem.message));
    }
    vec_close(&names);
    return ok;
}

static void explain_log(Abstracts *abstracts, size_t index) {
    Abstract *abstract = &abstracts->items[index];
    Abstracts earlier = {.items = abstracts->items, .count = index};
    Pool pool;
    Run run;
    Error ignored;
    pool_init(&pool);
    run_init(&run, &pool, abstract->id);
    if (abstract->ran.spawns && load_log(NULL, abstract, &run, &ignored))
        price_build(abstract, &run, &earlier, (BuildSource){load_log, NULL}, (Strings){0},
                    &abstracts->arena);
    run_close(&run);
    pool_close(&pool);
}

bool fleet_read_logs(const char *directory, Abstracts *abstracts, Strings *skipped, Error *error) {
    Arena *arena = &abstracts->arena;
    Strings names = {0};
    bool ok = files_list(directory, arena, &names, error);
    vec_each (name, &names) {
        const char *path = arena_printf(arena, "%s/%s", directory, *name);
        struct stat status;
        Error problem;
        bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (**name != '.' && !add_log(path, is_folder ? *name : "", abstracts, &problem) &&
            !(is_folder && add_folder(path, *name, abstracts, skipped, &problem)))
            vec_push(skipped, arena_strdup(arena, problem.message));
    }
    vec_close(&names);
    abstracts_sort(abstracts);
    for (size_t i = 0; i < abstracts->count; i++)
        explain_log(abstracts, i);
    return ok && (abstracts->count || error_set(error, "%s holds no execution log", directory));
}

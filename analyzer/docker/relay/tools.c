// bzwhy 0.1 stored results under a hash of the compilers that a build could run. This finds that
// prefix again, so what goes into it must not change.
#include <inttypes.h>
#include <sys/stat.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/program.h"
#include "relay.h"

#define USUAL_TOOLS "as cc clang g++ gcc ld nvcc python python3"
// The long names are those of TensorFlow's configure script.
#define TOOL_VARIABLES "CC CXX CLANG_COMPILER_PATH GCC_HOST_COMPILER_PATH PYTHON_BIN_PATH"
// What actions get in place of the user's, with --incompatible_strict_action_env.
#define STRICT_PATH "/bin:/usr/bin:/usr/local/bin"

typedef struct {
    const char *path; // the folders to search
    Text found;       // the identities of the files for one name
    Text list;
    Arena arena;
} Survey;

typedef struct {
    const char *path, *identity;
    struct stat status;
} Known;

static bool is_unchanged(const struct stat *was, const struct stat *now) {
    return was->st_dev == now->st_dev && was->st_ino == now->st_ino &&
           was->st_ctim.tv_sec == now->st_ctim.tv_sec &&
           was->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

// Bazel waits meanwhile, so a file is read again only once it has changed.
static const char *identify(const char *path) {
    static VEC(Known) known;
    static Arena arena;
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    vec_each (file, &known)
        if (is_unchanged(&file->status, &status) && strcmp(file->path, path) == 0)
            return file->identity;
    const char *identity = program_identity(path, &arena);
    if (identity)
        vec_push(&known, (Known){arena_strdup(&arena, path), identity, status});
    return identity;
}

// Every match counts, since the first may only be a wrapper such as ccache.
static void find_tool(Survey *survey, Str name) {
    Arena *arena = &survey->arena;
    for (Str folders = str(str_starts(name, "/") ? "/" : survey->path); folders.size;) {
        Str folder = str_cut(&folders, ':');
        const char *identity =
            identify(arena_printf(arena, "%.*s/%.*s", STR_ARG(folder), STR_ARG(name)));
        if (identity && !str_contains(text_str(&survey->found), identity))
            text_add(&survey->found, str(identity));
    }
}

static void list_found(Survey *survey, Str name) {
    if (survey->found.size)
        text_printf(&survey->list, "%s%.*s=%08" PRIx32, survey->list.size ? " " : "", STR_ARG(name),
                    (uint32_t)hash_str(text_str(&survey->found)));
    text_truncate(&survey->found, 0);
}

static void follow_setting(Survey *survey, Str variable, Str setting) {
    if (str_equal(str_cut(&setting, '='), variable))
        find_tool(survey, setting);
}

const char *tools_list(Client *client, const Invocation *invocation) {
    Survey survey = {0};
    const char *path = client_variable(client, "PATH");
    survey.path = path ? arena_printf(&survey.arena, "%s:" STRICT_PATH, path) : STRICT_PATH;
    for (Str names = str(USUAL_TOOLS); names.size;) {
        Str name = str_cut(&names, ' ');
        find_tool(&survey, name);
        list_found(&survey, name);
    }
    for (Str variables = str(TOOL_VARIABLES); variables.size;) {
        Str variable = str_cut(&variables, ' ');
        for (Str settings = client->environment; settings.size;)
            follow_setting(&survey, variable, str(words_take(&settings)));
        vec_each (option, &invocation->options)
            if (str_is_one_of(str(option->name), "action_env repo_env") && option_value(option))
                follow_setting(&survey, variable, str(option_value(option)));
        list_found(&survey, variable);
    }
    text_close(&survey.found);
    arena_close(&survey.arena);
    return text_finish(&survey.list, &client->arena);
}

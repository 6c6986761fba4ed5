#include "bzwhy/bazel/log_failure.h"

#include <sys/stat.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"

enum { MESSAGES_LIMIT = 64 << 20 };

static const char UNLOGGED_ACTION[] = ": IOException while logging spawn: ";

static void read_if_written(const char *path, time_t since, Text *text) {
    if (files_plain_modified(path) / 1000 >= since)
        files_read_plain(path, MESSAGES_LIMIT, text);
}

// The server begins a new file after each megabyte, and names it after the time.
static void read_server_log(const char *output_base, time_t since, Text *text, Arena *arena) {
    Strings names = {0};
    Error ignored;
    files_list(output_base, arena, &names, &ignored);
    vec_each (name, &names)
        if (str_starts(str(*name), "java.log."))
            read_if_written(arena_printf(arena, "%s/%s", output_base, *name), since, text);
    vec_close(&names);
}

// The server logs each command's arguments, of which any may hold line ends.
static bool begins_command(Str line) {
    return str_contains(line, ".executeCommand] [") || str_contains(line, ".batchMain] [");
}

// Up to Bazel 8, command.log has the last command's errors. From 9 on, the server's log has them.
bool log_failure_messages(const char *output_base, const char *mark, time_t since, Text *messages) {
    Arena arena = {0};
    Text server_log = {0};
    since--; // file times come from a coarser clock than ours
    read_server_log(output_base, since, &server_log, &arena);
    bool found = false, is_ours = false;
    for (Str rest = text_str(&server_log); rest.size;) {
        Str line = str_cut(&rest, '\n');
        if (begins_command(line))
            is_ours = false;
        else if (is_ours)
            text_printf(messages, "%.*s\n", STR_ARG(line));
        is_ours |= !found && str_contains(line, mark);
        found |= is_ours;
    }
    if (is_ours)
        read_if_written(arena_printf(&arena, "%s/command.log", output_base), since, messages);
    text_close(&server_log);
    arena_close(&arena);
    return found;
}

bool log_fails_on_dangling_links(int version) {
    return version == 0 || version >= 702;
}

bool is_dangling_link(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 && lstat(path, &status) == 0;
}

LogFailure log_failure_of_link(const char *link, Arena *arena) {
    return (LogFailure){
        arena_printf(arena, "Bazel can neither log nor cache the dangling link %s", link), link,
        BAZEL_LOCAL_ERROR};
}

// The message goes on with "PATH (No such file or directory)". The path leads through the
// execution root, whose links the next build may remove.
static const char *find_link(Str line, Arena *arena) {
    char *message = strstr(arena_str(arena, line), UNLOGGED_ACTION);
    char *path = message ? strchr(message, '/') : NULL;
    for (char *end; path && (end = strrchr(path, '(')) && end[-1] == ' ';) {
        end[-1] = '\0';
        if (!is_dangling_link(path))
            continue;
        char *name = strrchr(path, '/');
        *name++ = '\0';
        return arena_printf(arena, "%s/%s", real_path_or_same(path, arena), name);
    }
    return NULL;
}

bool log_failure_find(Str messages, const char *log, LogFailure *failure, Arena *arena) {
    const char *out_of_reach = "Bazel cannot reach bzwhy's folder from where it runs";
    const struct {
        const char *words, *reason;
        int exit_code;
    } signs[] = {
        {UNLOGGED_ACTION, "Bazel cannot log one of the actions", BAZEL_LOCAL_ERROR},
        {"failed to log creation of symlink", "Bazel cannot log one of the actions",
         BAZEL_LOCAL_ERROR},
        {"Error writing execution log", "Bazel cannot write the log", BAZEL_LOCAL_ERROR},
        {"Must specify at most one of --execution_log",
         "Bazel's launcher asks for an execution log of its own", BAZEL_BAD_USAGE},
        // An error names the path by itself, perhaps after a colour, and never after an option's
        // "=".
        {arena_printf(arena, " %s", log), out_of_reach, 0},
        {arena_printf(arena, "\033[0m%s", log), out_of_reach, 0},
        {arena_printf(arena, "%s :: Unrecognized option", log),
         "this Bazel does not know the option for the log", BAZEL_BAD_USAGE},
        {"SpawnLogContext.logSpawn(", "Bazel crashes as it logs an action", BAZEL_CRASHED},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        for (Str rest = messages; rest.size;) {
            Str line = str_cut(&rest, '\n');
            if (!str_contains(line, signs[i].words))
                continue;
            const char *link = find_link(line, arena);
            *failure = link ? log_failure_of_link(link, arena)
                            : (LogFailure){signs[i].reason, NULL, signs[i].exit_code};
            return true;
        }
    }
    return false;
}

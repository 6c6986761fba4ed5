#include "browser.h"

#include <time.h>
#include <unistd.h>
#include <uv.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/getenv.h"
#include "cli.h"

enum { PAGES_KEPT = 10 };

// Names begin with the time, so they sort by age. A failure costs only disk space.
static void make_room(const char *directory, Arena *arena) {
    Strings names = {0};
    Error ignored;
    files_list(directory, arena, &names, &ignored);
    for (size_t i = 0; i + PAGES_KEPT <= names.count; i++)
        if (str_starts(str(names.items[i]), "bzwhy-"))
            unlink(arena_printf(arena, "%s/%s", directory, names.items[i]));
    vec_close(&names);
}

static const char *save(Str page, Arena *arena, Error *error) {
    const char *home = files_home(FILES_CACHE, arena, error);
    const char *directory = home ? arena_printf(arena, "%s/reports", home) : NULL;
    if (!directory || !files_make_directories(directory, error))
        return NULL;
    make_room(directory, arena);
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&(time_t){time(NULL)}, &now));
    const char *path =
        arena_printf(arena, "%s/bzwhy-%s-%ld.html", directory, stamp, (long)getpid());
    return files_replace(path, page, error) ? path : NULL;
}

// Without a display xdg-open would try a text browser, which cannot run the page.
static const char *default_opener(void) {
#ifdef __APPLE__
    return "open";
#else
    return getenv_or("DISPLAY", NULL) || getenv_or("WAYLAND_DISPLAY", NULL) ? "xdg-open" : "";
#endif
}

// The program gets none of our streams, so that a pipe from bzwhy ends when bzwhy does.
static int start(char **arguments) {
    uv_loop_t loop;
    uv_process_t process;
    uv_process_options_t options = {
        .file = arguments[0], .args = arguments, .flags = UV_PROCESS_DETACHED};
    int status = uv_loop_init(&loop);
    if (status < 0)
        return status;
    status = uv_spawn(&loop, &process, &options);
    uv_close((uv_handle_t *)&process, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return status;
}

// By convention $BROWSER lists commands with colons between them, and %s stands for the page.
static int start_command(Str command, const char *path, Arena *arena) {
    VEC(char *) arguments = {0};
    bool placed = false;
    while (command.size) {
        Str word = str_cut(&command, ' ');
        placed |= str_is(word, "%s");
        word = str_is(word, "%s") ? str(path) : word;
        if (word.size)
            vec_push(&arguments, arena_str(arena, word));
    }
    int status = UV_ENOENT;
    if (arguments.count) {
        vec_push(&arguments, placed ? NULL : arena_strdup(arena, path));
        vec_push(&arguments, NULL);
        status = start(arguments.items);
    }
    vec_close(&arguments);
    return status;
}

void browser_open(const char *path) {
    Arena arena = {0};
    // An absolute path cannot be taken for an option or a host name.
    char *absolute = realpath(path, NULL);
    const char *page = absolute ? absolute : path;
    const char *commands = getenv_or("BROWSER", default_opener());
    int status = UV_ENOENT;
    for (Str rest = str(commands); rest.size && status < 0;)
        status = start_command(str_cut(&rest, ':'), page, &arena);
    if (status == 0)
        cli_note("opening %s", page);
    else if (*commands)
        cli_note("cannot start %s (%s); the page is %s", commands, uv_strerror(status), page);
    else
        cli_note("there is no display for a browser; the page is %s", page);
    free(absolute);
    arena_close(&arena);
}

bool browser_show(Str page, Error *error) {
    Arena arena = {0};
    const char *path = save(page, &arena, error);
    if (path)
        browser_open(path);
    arena_close(&arena);
    return path != NULL;
}

// `bzwhy docker run` with BZWHY_PUBLISH, in the foreground. It outlives the container and publishes
// by itself, so that no token is stored, and a credential helper gets the user's whole environment.
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/record/current_history.h"
#include "cli.h"
#include "docker_host.h"

static pid_t client;

static void pass_on(int number) {
    kill(client, number);
}

// The terminal sends its own signals to the client too.
static int run_client(const Strings *arguments) {
    client = fork();
    if (client == 0) {
        Error error;
        docker_client_exec(arguments, &error);
        _exit(cli_fail(&error));
    }
    if (client < 0)
        return EXIT_BAD_INPUT;
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, pass_on);
    int status = 0;
    while (waitpid(client, &status, 0) < 0 && errno == EINTR)
        continue;
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static const char *find_id_file(const Strings *arguments, size_t options_end) {
    const char *path = NULL;
    for (size_t i = 1; i < options_end; i++) {
        Str word = str(arguments->items[i]);
        if (str_is(word, "--cidfile"))
            path = arguments->items[i + 1];
        else if (str_skip(&word, "--cidfile="))
            path = word.data;
    }
    return path;
}

int docker_run_and_publish(const Strings *arguments, size_t options_end) {
    Arena arena = {0};
    Error error;
    Strings words = {0};
    const char *given = find_id_file(arguments, options_end),
               *log = docker_log_path(&arena, &error);
    const char *id_file = given || !log ? given : arena_printf(&arena, "%s.%d", log, (int)getpid());
    vec_each (word, arguments) {
        arena_push(&arena, &words, *word);
        if (id_file != given && word == arguments->items)
            arena_push(&arena, &words, arena_printf(&arena, "--cidfile=%s", id_file));
    }
    int64_t started = units_now_millis();
    int status = run_client(&words);
    Text id = {0};
    if (id_file && files_read(id_file, 256, &id, &error)) {
        signal(SIGPIPE, SIG_IGN);
        history_await_announced();
        Strings lines = docker_publish(text_str(&id).data, started, &arena);
        vec_each (line, &lines)
            cli_note("%s", *line);
    }
    if (id_file != given)
        unlink(id_file);
    text_close(&id);
    arena_close(&arena);
    return status;
}

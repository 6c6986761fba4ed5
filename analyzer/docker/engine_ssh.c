// Reaches an engine as Docker's own client does: each connection is an `ssh` that runs
// `docker system dial-stdio` on the other side.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/os.h"
#include "engine.h"

enum { CONNECT_MILLIS = 60 * 1000 };

// It may outlive the command that the user waits for, so it keeps neither terminal nor pipes.
static void become_ssh(Engine *engine, int connection) {
    Str path = str(engine->address + strlen("ssh://"));
    Str host = str_cut(&path, '/');
    const char *destination = arena_printf(&engine->arena, "ssh://%.*s", STR_ARG(host));
    const char *option =
        path.size ? arena_printf(&engine->arena, "--host=unix:///%s", path.data) : "";
    setsid();
    dup2(connection, STDIN_FILENO);
    dup2(connection, STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    os_close_from(STDERR_FILENO + 1);
    execlp("ssh", "ssh", "-T", "-oBatchMode=yes", "-oConnectTimeout=30", destination, "docker",
           option, "system", "dial-stdio", (char *)NULL);
}

static void answer_once(Engine *engine, int listener, const char *directory) {
    bool is_called = poll(&(struct pollfd){listener, POLLIN, 0}, 1, CONNECT_MILLIS) > 0;
    int connection = is_called ? accept(listener, NULL, NULL) : -1;
    Error ignored;
    files_remove_tree(directory, &ignored);
    if (connection >= 0)
        become_ssh(engine, connection);
}

// A socket pair would need no file, but libcurl 7.88 cannot take over a connected socket.
const char *engine_ssh_socket(Engine *engine) {
    char directory[] = "/tmp/bzwhy-XXXXXX";
    if (!mkdtemp(directory))
        return "/dev/null"; // which refuses the connection
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/ssh", directory);
    int listener = os_socket(AF_UNIX);
    bool listens = listener >= 0 &&
                   bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                   listen(listener, 1) == 0;
    // An orphan needs nobody to wait for it. It ends with the connection.
    pid_t child = listens ? fork() : -1;
    if (child == 0) {
        if (fork() == 0)
            answer_once(engine, listener, directory);
        _exit(EXIT_FAILURE);
    }
    Error ignored;
    if (child > 0)
        waitpid(child, NULL, 0);
    else
        files_remove_tree(directory, &ignored);
    if (listener >= 0)
        close(listener);
    return arena_strdup(&engine->arena, address.sun_path);
}

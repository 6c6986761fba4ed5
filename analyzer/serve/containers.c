// The requests by which `bzwhy docker` hands a connection over to a container. The body of each is
// the fields of a ServeContainer, one to a line.
#include <fcntl.h>
#include <sys/socket.h>

#include "bzwhy/base/memory.h"
#include "connection.h"

static bool admit(Connection *connection, Str *prefix) {
    Server *server = connection->server;
    Site *site = &connection->site;
    Str lines = text_str(&connection->exchange.body), former;
    if (!store_prefix_parse(str_cut(&lines, '\n'), prefix))
        return false;
    Str name = str_cut(&lines, '\n'), image = str_cut(&lines, '\n');
    if (name.size)
        site->container = systems_hold(server->systems, name, *prefix, image);
    if (store_prefix_parse(lines, &former) && former.size) {
        site->former = memory_alloc(1, sizeof *site->former);
        store_space_init(site->former, server->store, former, server->options->blake3);
    }
    return true;
}

static Step refuse_prefix(Connection *connection) {
    return reply_text(connection, 400, NULL, str("the prefix cannot be the path of a cache URL"));
}

Step containers_confine(Connection *connection, Turn *turn) {
    (void)turn;
    Str prefix;
    if (!admit(connection, &prefix))
        return refuse_prefix(connection);
    Token *token = &connection->pass.token;
    *token = (Token){.name = "confined", .access = ACCESS_WRITE};
    memcpy(token->prefix, prefix.data, prefix.size);
    connection->is_confined = true;
    return reply_text(connection, 200, NULL, str(""));
}

// Bazel takes longer to reach its first lookup than this does.
static Step prepare(Connection *connection, Turn *turn) {
    (void)turn;
    System *system = connection->site.container;
    if (system_enter(system, 0)) {
        system_prepare(system);
        system_leave(system);
    }
    return STEP_CLOSE;
}

// After this reply the socket no longer carries HTTP.
Step containers_survey(Connection *connection, Turn *turn) {
    static const char reply[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    (void)turn;
    Str prefix;
    if (!admit(connection, &prefix) || !connection->site.container)
        return refuse_prefix(connection);
    int fd = fcntl(connection->transport.fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return STEP_CLOSE;
    system_connect(connection->site.container, fd);
    send(connection->transport.fd, reply, sizeof reply - 1, 0);
    connection->exchange.handler = prepare;
    return STEP_WORKER;
}

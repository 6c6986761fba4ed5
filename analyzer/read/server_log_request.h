// What the client sent, as the server logs it: "[build, --startup_time=25, ..., //app]".
#ifndef BZWHY_READ_SERVER_LOG_REQUEST_H
#define BZWHY_READ_SERVER_LOG_REQUEST_H

#include "bzwhy/read/server_log.h"

// What the client says of itself.
typedef struct {
    int64_t startup_millis, wait_millis;
    Str restart_reason;
} ClientReport;

// Fills the command's Build, whose version and output base are set, and its directory. False if the
// list is damaged.
bool log_request_read(Str list, LoggedCommand *command, ClientReport *client);

#endif

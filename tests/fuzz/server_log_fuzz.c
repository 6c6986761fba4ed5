// The reader of the server's log by itself, which is far quicker than explaining what it read.
#include "bzwhy/read/server_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ServerLog log = {0};
    server_log_add(&log, (Str){(const char *)data, size});
    vec_each (command, &log.commands)
        logged_command_time(command, command->execution_began, &command->build);
    server_log_close(&log);
    return 0;
}

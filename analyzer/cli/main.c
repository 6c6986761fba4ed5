#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "cli.h"

const Command *const cli_commands[] = {
    &command_show,    &command_bazel,    &command_init,   &command_history,
    &command_predict, &command_hotspots, &command_serve,  &command_cache,
    &command_publish, &command_fleet,    &command_docker, NULL,
};

static void exit_out_of_memory(void) {
    static const char message[] = "bzwhy: out of memory\n";
    files_write_all(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_BAD_INPUT);
}

int main(int argc, char **argv) {
    memory_on_exhaustion(exit_out_of_memory);
    for (const Command *const *command = cli_commands; argc > 1 && *command; command++)
        if (strcmp(argv[1], (*command)->name) == 0)
            return (*command)->run(argc - 1, argv + 1);
    // Tables double as logs are read, and what they outgrow would otherwise stay resident.
    os_reuse_blocks_below(256 << 10);
    return cli_why(argc, argv);
}

#include <unistd.h>

#include "bzwhy/files.h"
#include "bzwhy/memory.h"
#include "cli.h"

#define COMMAND(name) extern const Command name;
#include "commands.inc"
#undef COMMAND

const Command *const cli_commands[] = {
#define COMMAND(name) &name,
#include "commands.inc"
    NULL,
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
    return cli_why(argc, argv);
}

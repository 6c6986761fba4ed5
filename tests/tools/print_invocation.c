// Usage: print_invocation VERSION BAZEL_ARGUMENTS...
// Prints what we take a command in this directory to mean, for tests to hold against real Bazel.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bzwhy/bazel/invocation.h"

int main(int argc, char **argv) {
    if (argc < 3)
        return EXIT_FAILURE;
    char *directory = getcwd(NULL, 0);
    Surroundings around = {.directory = directory,
                           .workspace = directory,
                           .home = getenv("HOME"),
                           .version = version_number(argv[1]),
                           .patch = version_patch(argv[1])};
    Invocation invocation;
    Error error;
    bool ok = invocation_parse(&invocation, &around, (const char *const *)argv + 2,
                               (size_t)argc - 2, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    vec_each (option, &invocation.options)
        printf("%s\t%s\t%s\n", option_flag(option)->syntax & SYNTAX_REPEATS ? "repeats" : "single",
               option->name, option_meaning(option));
    vec_each (target, &invocation.targets)
        printf("repeats\ttarget\t%s\n", *target);
    invocation_close(&invocation);
    free(directory);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

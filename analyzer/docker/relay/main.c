#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "relay.h"

static int detach_main(Settings settings) {
    Arena arena = {0};
    const char *warm = settings.may_invalidate ? NULL : output_base_needing_relay(&arena);
    if (warm)
        fputs(warm, stdout);
    arena_close(&arena);
    if (warm)
        return RELAY_NEEDS_CONSENT;

    Error error;
    if (control_take_over(&error) && hook_remove(&error)) {
        output_base_unmark_all();
        if (files_remove_tree(RELAY_HOME, &error))
            return EXIT_SUCCESS;
    }
    fputs(error.message, stdout);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc > 0 && strcmp(argv[0], RELAY_START) == 0)
        return start_main(argv + 1);

    Settings settings = {0};
    for (int i = 2; i < argc; i++) {
        settings.no_cache |= strcmp(argv[i], "--no-cache") == 0;
        settings.may_invalidate |= strcmp(argv[i], "--yes") == 0;
    }
    umask(0);
    signal(SIGPIPE, SIG_IGN);
    if (argc > 1 && strcmp(argv[1], "serve") == 0)
        return serve_main(settings);
    if (argc > 1 && strcmp(argv[1], "detach") == 0)
        return detach_main(settings);
    fputs("This program is started by `bzwhy docker` on the host.\n", stderr);
    return EXIT_FAILURE;
}

#include "cache_failure.h"

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/cache_warning.h"
#include "bzwhy/history/redact.h"

enum { LONGEST_CONSOLE = 16 << 20 };

void cache_failure_record(History *history, Build *build) {
    if (!build->output_base || !cache_options_find(&build->options, "remote_cache remote_executor"))
        return;
    Text console = {0};
    files_read_plain(arena_printf(&history->arena, "%s/command.log", build->output_base),
                     LONGEST_CONSOLE, &console);
    Str warning = cache_warning_find(text_str(&console));
    if (warning.size) {
        build->cache_warning = arena_str(&build->arena, warning);
        redact_build(history, build);
    }
    text_close(&console);
}

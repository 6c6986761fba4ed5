// A server's log, taken as all that is left of an output base: every build in it is explained.
#include "bzwhy/history/archive.h"
#include "bzwhy/history/logged.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *log, *base;
    if (!log) {
        log = support_path("java.log");
        base = support_path("");
    }
    support_overwrite(log, (Str){(const char *)data, size});
    History history;
    archive_init_at(&history, NULL);
    if (logged_add(&history, base, false)) {
        logged_find_last_build(&history);
        logged_summarise(&history);
    }
    history_close(&history);
    return 0;
}

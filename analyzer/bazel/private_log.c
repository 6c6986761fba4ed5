#include "bzwhy/bazel/private_log.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/os.h"

static bool offer_empty_file(PrivateLog *log) {
    log->lease = open(log->offered, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (log->lease < 0)
        return false;
    if (!os_lease_take(log->lease)) {
        fchmod(log->lease, 0200);
        close(log->lease);
        log->lease = -1;
    }
    return true;
}

bool private_log_open(PrivateLog *log, const char *offered, const char *kept, Error *error) {
    *log = (PrivateLog){offered, kept, .lease = -1};
    unlink(offered);
    return offer_empty_file(log) || error_errno(error, "cannot create %s", offered);
}

// After a cache eviction Bazel builds again, and opens the path again.
void private_log_serve(PrivateLog *log) {
    int awaited = log->lease;
    if (awaited < 0 || !os_lease_is_wanted(awaited))
        return;
    log->was_opened = true;
    if (rename(log->offered, log->kept) != 0)
        unlink(log->offered);
    offer_empty_file(log);
    close(awaited);
}

void private_log_close(PrivateLog *log) {
    struct stat status;
    bool written = stat(log->offered, &status) == 0 && status.st_size > 0;
    log->was_opened |= written;
    if (written && rename(log->offered, log->kept) == 0)
        chmod(log->kept, 0600);
    else
        unlink(log->offered);
    if (log->lease >= 0)
        close(log->lease);
    log->lease = -1;
}

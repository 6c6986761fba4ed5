// A log file that Bazel can write but not read back, and so cannot upload, whatever its options.
//
// The file is under a lease, so the kernel holds up Bazel's open. By then Bazel has found the
// inode: we move that away, put an empty file in its place, and let Bazel go on. Where there are
// no leases the file is only made write-only, which stops everyone but root.
#ifndef BZWHY_BAZEL_PRIVATE_LOG_H
#define BZWHY_BAZEL_PRIVATE_LOG_H

#include "bzwhy/base/error.h"

typedef struct {
    const char *offered; // the path that Bazel is given
    const char *kept;    // where the log ends up
    int lease;           // or -1
    bool was_opened;
} PrivateLog;

// The paths must stay valid.
bool private_log_open(PrivateLog *log, const char *offered, const char *kept, Error *error);

// Lets Bazel go on if it is waiting, of which the lease's owner is told by SIGIO.
void private_log_serve(PrivateLog *log);

// Leaves nothing at the offered path.
void private_log_close(PrivateLog *log);

#endif

// The workspace's files as they are now.
#include <sys/stat.h>

#include "bzwhy/base/units.h"
#include "internal.h"

int64_t source_modified(const Reconstruction *all, const char *path, bool *is_folder) {
    Text whole = {0};
    struct stat status;
    text_printf(&whole, "%s/%s", all->workspace, path);
    bool found = stat(whole.data, &status) == 0;
    text_close(&whole);
    if (is_folder)
        *is_folder = found && S_ISDIR(status.st_mode);
    return found ? units_millis(status.st_mtim) : 0;
}

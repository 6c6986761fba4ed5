#include "bzwhy/record/current_history.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/history/logged.h"
#include "bzwhy/record/ingest.h"
#include "local_base.h"

// What announces a build may be fed by a container, which must not hold up the user for ever.
enum { ANNOUNCED_MILLIS = 60 * 1000 };

// A folder that is mounted in containers has a history without being a workspace here.
static bool find_nearest(History *history, char *directory, const char *workspace, Error *error) {
    bool found = false;
    for (char *end = directory ? strchr(directory, '\0') : NULL; end && !found;
         end = strrchr(directory, '/')) {
        *end = '\0';
        history_close(history);
        found =
            archive_init(history, *directory ? directory : "/", error) && archive_exists(history);
        if (workspace && strcmp(directory, workspace) == 0)
            break;
    }
    return found;
}

static int open_announcements(int flags) {
    Arena arena = {0};
    Error ignored;
    const char *home = archive_home(&arena, &ignored);
    if (home && flags)
        files_make_directories(home, &ignored);
    int fd =
        home ? open(arena_printf(&arena, "%s/incoming", home), O_RDONLY | O_CLOEXEC | flags, 0644)
             : -1;
    arena_close(&arena);
    return fd;
}

int history_announce(void) {
    int fd = open_announcements(O_CREAT);
    if (fd >= 0)
        flock(fd, LOCK_SH);
    return fd;
}

void history_await_announced(void) {
    int fd = open_announcements(0);
    if (fd < 0)
        return;
    for (int waited = 0; waited < ANNOUNCED_MILLIS && flock(fd, LOCK_EX | LOCK_NB); waited += 5)
        poll(NULL, 0, 5);
    close(fd);
}

bool history_open(History *history, bool show_secrets, Error *error) {
    history_await_announced();
    archive_init_at(history, NULL);
    Arena arena = {0};
    Strings others = {0};
    char *directory = real_path(".", &arena);
    const char *workspace = directory ? invocation_find_workspace(directory, &arena) : NULL;
    bool ok = !find_nearest(history, directory, workspace, error) || ingest_queue(history, error);
    const char *base = ok ? local_base_find(history, &arena) : NULL;
    if (base)
        logged_add(history, base, show_secrets);
    if (ok && !history->entries.count)
        archive_list(&arena, &others);
    for (size_t i = 0; ok && i < others.count && !history->entries.count; i++) {
        history_close(history);
        archive_init_at(history, others.items[i]);
        history->elsewhere = true;
        ok = ingest_queue(history, error);
        // Another workspace's build would be mistaken for this one's. A container's may be.
        if (workspace && (!ok || !history->project || history->project[0] == '/')) {
            history_close(history);
            archive_init_at(history, NULL);
            ok = true;
        }
    }
    vec_close(&others);
    arena_close(&arena);
    return ok;
}

bool history_open_base(History *history, const char *output_base, bool show_secrets, Error *error) {
    archive_init_at(history, NULL);
    return logged_add(history, output_base, show_secrets) ||
           error_set(error, "%s has no server log (java.log.*) with a build in it", output_base);
}

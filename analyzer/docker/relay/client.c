#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "relay.h"

enum { PROC_FILE_LIMIT = 8 << 20 };

// The C library's setgroups() would stop every other thread, to change its groups too.
#ifdef SYS_setgroups32
#define SET_GROUPS SYS_setgroups32
#else
#define SET_GROUPS SYS_setgroups
#endif

typedef struct {
    char text[48];
} ProcPath;

static ProcPath proc_path(const Client *client, const char *name) {
    ProcPath path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", (int)client->pid, name);
    return path;
}

// Where the container has dropped the capabilities for this, what follows fails or is harmless.
void identity_assume(const Identity *identity) {
    static const Identity root = {0};
    identity = identity ? identity : &root;
    syscall(SET_GROUPS, identity->group_count, identity->groups);
    setfsgid(identity->group);
    setfsuid(identity->user);
}

static Str read_proc_file(Client *client, const char *name) {
    return files_contents(proc_path(client, name).text, PROC_FILE_LIMIT, &client->arena);
}

static bool read_identity(Client *client) {
    const char *status = read_proc_file(client, "status").data;
    const char *user = strstr(status, "\nUid:"), *group = strstr(status, "\nGid:");
    const char *groups = strstr(status, "\nGroups:");
    if (!user || !group || !groups)
        return false;
    Identity *identity = &client->identity;
    identity->user = (uid_t)strtoul(strchr(user, ':') + 1, NULL, 10);
    identity->group = (gid_t)strtoul(strchr(group, ':') + 1, NULL, 10);
    char *end;
    for (const char *at = strchr(groups, ':') + 1;
         identity->group_count < COUNT_OF(identity->groups); at = end) {
        gid_t id = (gid_t)strtoul(at, &end, 10);
        if (end == at)
            break;
        identity->groups[identity->group_count++] = id;
    }
    return true;
}

static bool read_program(Client *client, int program) {
    struct stat status;
    char directory[PATH_MAX];
    ssize_t size = readlink(proc_path(client, "cwd").text, directory, sizeof directory);
    if (size <= 0 || fstat(program, &status) != 0)
        return false;
    client->directory = arena_copy(&client->arena, directory, (size_t)size);
    client->environment = read_proc_file(client, "environ");
    client->program_device = status.st_dev;
    client->program_inode = status.st_ino;
    return release_read(program, &client->arena, &client->label, &client->version);
}

// A Bazel that a sandboxed test starts could not write to the relay's folders.
static bool is_sandboxed(const Client *client) {
    struct stat theirs, ours;
    return stat(proc_path(client, "ns/mnt").text, &theirs) == 0 &&
           stat("/proc/self/ns/mnt", &ours) == 0 && theirs.st_ino != ours.st_ino;
}

bool client_examine(Client *client, pid_t pid) {
    *client = (Client){.pid = pid};
    if (!read_identity(client))
        return false;
    Str words = read_proc_file(client, "cmdline");
    const char *name = words_take(&words);
    while (words.size)
        vec_push(&client->arguments, words_take(&words));

    identity_assume(&client->identity);
    int program = open(proc_path(client, "exe").text, O_RDONLY | O_CLOEXEC);
    bool is_ours = !is_sandboxed(client);
    bool is_bazel = is_ours && program >= 0 && read_program(client, program);
    identity_assume(NULL);
    if (program >= 0)
        close(program);
    if (!is_bazel)
        client->version = 0;
    return is_bazel || (is_ours && str_starts(str(basename(name)), "bazel"));
}

void client_close(Client *client) {
    vec_close(&client->arguments);
    arena_close(&client->arena);
}

const char *client_variable(const Client *client, const char *name) {
    for (Str rest = client->environment; rest.size;) {
        Str variable = str(words_take(&rest));
        if (str_skip(&variable, name) && str_skip(&variable, "=") && variable.size)
            return variable.data;
    }
    return NULL;
}

// As Bazel finds it. A static program cannot ask the image's name services, only its file.
const char *client_user_name(Client *client) {
    const char *name = client_variable(client, "USER");
    FILE *accounts = name ? NULL : fopen("/etc/passwd", "re");
    for (const struct passwd *account; accounts && !name && (account = fgetpwent(accounts));)
        if (account->pw_uid == client->identity.user)
            name = arena_strdup(&client->arena, account->pw_name);
    if (accounts)
        fclose(accounts);
    return name;
}

bool client_is_running(const Client *client, bool same_program) {
    struct stat status;
    identity_assume(&client->identity);
    bool exists = stat(proc_path(client, "exe").text, &status) == 0;
    identity_assume(NULL);
    return exists && (!same_program || (status.st_dev == client->program_device &&
                                        status.st_ino == client->program_inode));
}

void client_tell(const Client *client, const char *text) {
    identity_assume(&client->identity);
    int fd = open(proc_path(client, "fd/2").text,
                  O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    identity_assume(NULL);
    if (fd < 0)
        return;
    // In a file, Bazel would write over the line from its own offset.
    struct stat status;
    if (fstat(fd, &status) == 0 && !S_ISREG(status.st_mode))
        dprintf(fd, "bzwhy: %s\n", text);
    close(fd);
}

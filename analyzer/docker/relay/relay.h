// The relay is a static program that runs in a container, and needs nothing from the image.
//
// An rc file that is right for one Bazel command is fatal to another: flags differ between
// versions, and ours conflict with some of the user's. So the relay writes one for each command,
// at the moment Bazel opens it:
//
//   hook.c     adds to /etc/bazel.bazelrc an import of the gate
//   gate.c     holds up whoever opens that file until its contents are decided
//   client.c   finds out who that is; release.c, which Bazel
//   plan.c     decides the flags, given the user's own and the output base (output_base.c)
//   tools.c    tells which compilers the build can run
//   survey.c   answers the cache's questions about the container's files
//   builds.c   follows each build, and hands its log (log_file.c) to the host
//   obstacles.c  keeps log and cache from a build they would fail; link_search.c foresees one cause
//   port.c     passes Bazel's cache connections to the host
//   serve.c    is the loop around these, which start.c and `detach` reach through control.c
#ifndef BZWHY_DOCKER_RELAY_H
#define BZWHY_DOCKER_RELAY_H

#include <sys/types.h>

#include "../protocol.h"
#include "../tunnel.h"
#include "bzwhy/base/files.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/log_failure.h"
#include "bzwhy/bazel/private_log.h"

#define SYSTEM_RC "/etc/bazel.bazelrc"
#define GATE_PATH RELAY_HOME "/bazelrc"
#define LOGS_PATH RELAY_HOME "/logs"
#define CONTROL_PATH RELAY_HOME "/control"
#define FAILURE_PATH RELAY_HOME "/failure"
#define BASES_PATH RELAY_HOME "/output-bases"

typedef struct {
    bool no_cache;
    bool may_invalidate; // a warm output base
} Settings;

int serve_main(Settings settings);
int start_main(char **arguments);

// hook.c

// `in_homes` tells that the system's file is not ours to change, so users' own files were.
bool hook_add(bool *in_homes, Error *error);
bool hook_remove(Error *error);

// gate.c

typedef VEC(pid_t) Pids;

// `standing` is what the file holds for readers that get nothing of their own, also after the
// relay has gone. It must stay valid. Returns a descriptor that is readable while some wait.
int gate_open(const char *standing, Error *error);
void gate_set_standing(const char *standing);
// The next file that has readers waiting, or -1. Adds the readers to `readers`.
int gate_take(Pids *readers);
// Lets them read `contents`, or the standing contents if that is NULL.
void gate_release(int file, const char *contents);

// client.c, release.c

typedef struct {
    uid_t user;
    gid_t group, groups[64];
    size_t group_count;
} Identity;

typedef struct {
    pid_t pid;
    Identity identity;
    Strings arguments; // after the program's name
    Str environment;
    const char *directory; // NULL if the process cannot be examined
    dev_t program_device;
    ino_t program_inode;
    const char *label; // "7.7.1"; NULL if the program does not say
    int version;       // 0 if unknown
    Arena arena;
} Client;

// Has this thread reach files as that user, or as itself again if `identity` is NULL. Root has no
// right to examine other users' processes in a container, and must not be led to others' files.
void identity_assume(const Identity *identity);

// False if the process is no Bazel. Close it either way.
bool client_examine(Client *client, pid_t pid);
void client_close(Client *client);
const char *client_variable(const Client *client, const char *name);
const char *client_user_name(Client *client);
// With `same_program`, a client that `bazel run` has replaced counts as gone.
bool client_is_running(const Client *client, bool same_program);
// Prints a line among Bazel's own messages.
void client_tell(const Client *client, const char *text);

// Whether the program is a Bazel binary. `label` stays NULL where it has none that can be read.
bool release_read(int program, Arena *arena, const char **label, int *version);

// output_base.c

typedef enum {
    CACHING_OFF,
    CACHING_ON,
    CACHING_NEEDS_RELAY, // and without it every action would run again
} Caching;

typedef struct {
    const char *path; // NULL while it does not exist
    bool was_built;   // by a build that a relay saw
    bool is_warm;
    bool has_unseen_build;
    Caching caching; // in the last build that a relay saw
} OutputBase;

// These two run as the client's user.
OutputBase output_base_find(const Invocation *invocation, const Surroundings *surroundings,
                            Arena *arena);
void output_base_mark(const char *path, Caching caching);

void output_base_remember(const char *path, const Identity *owner);
// A remembered output base that needs the relay's cache flag to stay warm, or NULL.
const char *output_base_needing_relay(Arena *arena);
// A warm output base in one of the usual places that a cache would invalidate, or NULL.
const char *output_base_at_risk(Arena *arena);
// Has the next relay report an unseen build in each remembered output base.
void output_base_doubt_all(void);
void output_base_unmark_all(void);

// tools.c

// The compilers and the like, as NAME=HASH words. Runs as the client's user.
const char *tools_list(Client *client, const Invocation *invocation);

// survey.c

// Opens a channel on which a thread answers, as that user, until the cache closes it.
void survey_offer(Tunnel *tunnel, const Identity *identity);

// plan.c

// Keeps a cache turned on where none can be reached: nothing can listen on port 0. This old name of
// the flag is the one that every version accepts.
#define PLACEHOLDER_CACHE_LINE "build --remote_http_cache=http://127.0.0.1:0\n"

typedef struct {
    Client client;
    Surroundings surroundings;
    Invocation invocation;
    const char *workspace, *tools;
    OutputBase base;
    Caching caching;
    const char *cache_lines; // for the rc file
    // More of them, which queries need too, or each would discard Bazel's analysis.
    const char *analysis_lines;
    const char *cache_note; // what the user should know about the cache, or NULL
    const char *own_log;    // the user's own, or NULL
    const char *gap;        // why there will be no log, or NULL
    bool is_known;          // whether Bazel's version and flags are
} Plan;

// False unless the process is a Bazel about to build. Close it either way.
bool plan_make(Plan *plan, pid_t pid, const Settings *settings, const char *cache_url);
void plan_close(Plan *plan);
void plan_pause_cache(Plan *plan);
// Returns the path of a new rc file, or NULL. `log` is where it has Bazel write one, or NULL.
const char *plan_write_rc(Plan *plan, const char *log);
// Appends the fields of a `began` message.
void plan_describe(Plan *plan, Text *words);

// obstacles.c, link_search.c: these run as the client's user.

typedef struct {
    const char *workspace;
    LogFailure failure;
    bool stops_cache, is_told;
} Obstacle;

typedef struct {
    VEC(Obstacle) known;
    Arena arena;
} Obstacles;

// Why this build must go without our log, and perhaps our cache, or NULL.
Obstacle *obstacles_foresee(Obstacles *obstacles, const Plan *plan);
// After a build: the reason if it failed because of what `rc` asked for, or NULL.
const char *obstacles_learn(Obstacles *obstacles, const Plan *plan, const char *rc, const char *log,
                            time_t began);
// A dangling link that an action may have among its inputs, or NULL.
const char *link_search(const char *workspace, Arena *arena);

// log_file.c

typedef struct {
    const char *path;
    const char *directory; // if the log is ours, and not the user's
    const char *offered;   // the path that Bazel is then given
    PrivateLog private;    // used where Bazel would upload it
    int watch;             // or -1
} LogFile;

#define NO_LOG_FILE ((LogFile){.private.lease = -1, .watch = -1})

// These two return why there is no log, or NULL. Tend it often while the build runs.
const char *log_file_open(LogFile *log, Plan *plan, int notifications);
const char *log_file_tend(LogFile *log, const Client *client);
bool log_file_was_begun(const LogFile *log, const Client *client, struct timespec since);
// Opens a finished log for sending. On -1, `gap` says why.
int log_file_take(const LogFile *log, const Client *client, off_t *size, const char **gap);
void log_file_close(LogFile *log, const Client *client);

// builds.c

typedef struct {
    Tunnel *tunnel;
    int notifications; // to poll
    VEC(struct WatchedBuild *) running;
    uint32_t last_id;
    size_t logs_in_transit, seen;
    Obstacles obstacles;
    const char *sole_failure; // why we failed the only build so far, or NULL
} Builds;

bool builds_open(Builds *builds, Tunnel *tunnel, Error *error);
// Takes over the plan. Returns the path of an rc file that carries it out, or NULL.
const char *builds_add(Builds *builds, const Plan *taken);
// Sends the logs that are complete, and forgets the builds that have ended.
void builds_update(Builds *builds);

// port.c

typedef struct {
    int fd;
    Text start; // of its first request
} Caller;

typedef struct {
    int listener;
    char secret[33];
    char url[80]; // to which a build adds the hash of its tools
    uint16_t number;
    VEC(Caller) callers; // that have yet to show the secret
    size_t poll_index;
} Port;

bool port_open(Port *port, Error *error);
// Refuses connections from now on, but keeps the port from others.
void port_stop(Port *port);
void port_watch(Port *port, const Tunnel *tunnel, PollSet *polled);
void port_serve(Port *port, Tunnel *tunnel, const PollSet *polled);
// Sends the request that Bazel would for a blob that every cache has. Returns the socket, or -1.
int port_probe(const Port *port);

// control.c

// A request is one byte. The answer is text for the user, and ends with the connection.
enum {
    CONTROL_READY = 'r', // answered once builds are served
    CONTROL_FLUSH = 'f', // answered, with any sole_failure, once the host has every log
    CONTROL_NEWS = 'n',  // answered at once, with the lines that the host has for the user
    CONTROL_QUIT = 'q',  // answered at once if a build is running, and otherwise by exiting
};

typedef struct {
    int fd;
    char request; // 0 until it has arrived
} Petition;

typedef struct {
    int listener;
    VEC(Petition) petitions;
} Control;

bool control_open(Control *control, Error *error);
void control_watch(const Control *control, PollSet *polled);
void control_serve(Control *control);
bool control_has(const Control *control, char request);
void control_answer(Control *control, char request, const char *text);

// Returns the connection on which the answer comes, or -1 if no relay serves.
int control_ask(char request);
// Ends any other relay, and keeps new ones out for the life of this process.
bool control_take_over(Error *error);

#endif

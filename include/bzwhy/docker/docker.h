// Gives Bazel in a container the host's cache, and records its builds in the host's history.
//
// A small static program, the relay, is copied into the container through the Engine API, and all
// its traffic goes over the stream of one exec. That needs no mount, port or network, so it is the
// same for local, remote and rootless engines. Everything that comes from a container is untrusted.
#ifndef BZWHY_DOCKER_DOCKER_H
#define BZWHY_DOCKER_DOCKER_H

#include <sys/types.h>

#include "bzwhy/base/files.h"

typedef struct {
    const char *address; // as in DOCKER_HOST
    const char *socket;  // NULL for TCP and SSH
    bool uses_ssh;
    const char *url;          // without a path
    const char *certificates; // a directory, or NULL without TLS
    Arena arena;              // also holds the strings that the functions below return
} Engine;

// Chooses the engine that `docker` would, and connects to nothing yet. Close it either way.
bool engine_open(Engine *engine, Error *error);
void engine_close(Engine *engine);

typedef struct {
    // Of the cache. NULL gives each image its own, since images differ in more files than the
    // cache compares.
    const char *prefix;
    bool no_cache;
    bool may_invalidate; // an output base that is warm
} DockerOptions;

// Whether a user's prefix is valid, and needs no quoting in a label or a shell.
bool docker_prefix_is_valid(const char *prefix);

typedef struct {
    const char *program; // the path of bzwhy, to start the cache
    void (*note)(const char *text);
    void (*ready)(const char *text);
    // Starts a process that runs docker_session, and returns its id or -1.
    pid_t (*attach)(const char *container, const DockerOptions *options);
} DockerHost;

// Serves a running container until it stops or is detached. SIGPIPE must be ignored.
bool docker_session(Engine *engine, const char *container, const DockerOptions *options,
                    const DockerHost *host, Error *error);

// Publishes, as BZWHY_PUBLISH asks, the container's builds that were recorded since then, in
// milliseconds since 1970. Returns a line for the user about each.
Strings docker_publish(const char *container, int64_t since, Arena *arena);

typedef struct {
    bool was_attached;
    const char *warm_output_base; // that detaching would invalidate; then nothing was done
} Detachment;

bool docker_detach(Engine *engine, const char *container, bool may_invalidate, Detachment *result,
                   Error *error);

// What matters here among the arguments of `docker run`. NULL where one is not given.
typedef struct {
    const char *image, *entrypoint, *platform, *pull;
    bool detaches;
    size_t options_end; // where more options can go
} DockerRun;

DockerRun docker_run_parse(const char *const *arguments, size_t count);
bool docker_run_needs_pull(Engine *engine, const DockerRun *run, bool *needs_pull, Error *error);

// Appends the options that make `docker run` start with the relay, and label the container for
// docker_watch. None has a character that a shell would split or expand.
bool docker_run_arguments(Engine *engine, const DockerRun *run, const DockerOptions *options,
                          Strings *arguments, Error *error);

// Appends the option that has such a container's builds published as this process's environment
// asks. It holds while the watcher runs, so renew that first.
bool docker_publish_arguments(Engine *engine, Strings *arguments, Error *error);

// Appends the options that give `docker build` an rc file, as the secret "bazelrc".
bool docker_build_arguments(const char *prefix, Arena *arena, Strings *arguments, Error *error);

// Attaches to each container that starts with those options. There is one watcher for each user
// and engine. It returns when the engine stops, or when it has been idle for a while and nobody
// asked it to stay.
bool docker_watch(Engine *engine, const DockerHost *host, Error *error);

// Tells the watcher, running or not, that a container is about to start, or with `stay` that some
// may at any time.
bool docker_watch_renew(Engine *engine, bool stay, bool *is_running, Error *error);
bool docker_watch_stop(Engine *engine, Error *error);

// Where processes in the background should write their messages.
const char *docker_log_path(Arena *arena, Error *error);

// Whether an operand has the form CONTAINER:/path, or CONTAINER: for its output base, and is no
// local file.
bool docker_is_operand(const char *operand);

// Temporary copies of the files or folders that such operands name. Zeroed, it has none.
typedef struct {
    const char *const *operands; // borrowed
    Strings paths;               // one for each operand: its copy, or else itself
    const char *directory;
    Arena arena;
} DockerCopies;

// A container may be stopped. Close the copies either way.
bool docker_copies_open(DockerCopies *copies, const char *const *operands, size_t count,
                        Error *error);
void docker_copies_close(DockerCopies *copies);

// A name or message, with the operand in place of a copy's path. Valid until the copies are closed.
const char *docker_copies_rename(DockerCopies *copies, const char *text);

#endif

// The processes of `bzwhy docker`: the ones it leaves in the background, and Docker's client.
#ifndef BZWHY_CLI_DOCKER_HOST_H
#define BZWHY_CLI_DOCKER_HOST_H

#include "bzwhy/docker/docker.h"

const char *docker_own_path(void);

// Sets this process up to serve. One that is `detached` was started by docker_host_detach.
DockerHost docker_host(bool detached);

// Starts `bzwhy docker VERB` in the background, and appends what it says once it is ready. If it
// fails, it has told the user why. `container` and `options` may be NULL.
bool docker_host_detach(const char *verb, const char *container, const DockerOptions *options,
                        Text *said);

// Replaces this process with `docker ARGUMENTS`. Returns only on failure.
void docker_client_exec(const Strings *arguments, Error *error);

// Runs it with its output on standard error, and returns its exit status.
int docker_client_run(const Strings *arguments);

// Runs the client, whose own options end at that index, and then publishes the container's builds.
// Returns the client's exit status.
int docker_run_and_publish(const Strings *arguments, size_t options_end);

#endif

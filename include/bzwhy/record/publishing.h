// Publishes builds as the environment asks: BZWHY_PUBLISH, BZWHY_SERVER, BZWHY_MACHINE and
// BZWHY_PUBLISH_TIMEOUT.
#ifndef BZWHY_RECORD_PUBLISHING_H
#define BZWHY_RECORD_PUBLISHING_H

#include "bzwhy/history/history.h"
#include "bzwhy/team/client.h"

// The name under which recorded builds are published, or NULL if they are not.
const char *publishing_name(void);
int64_t publishing_millis(void);

// Changes `run`, and appends the address of its page.
bool publishing_send(const char *name, TeamServer server, Run *run, Text *link, Error *error);

// A line for the user. `link` is NULL after a failure.
const char *publishing_outcome(const char *link, const Error *error, Arena *arena);

// Sends the build that the history took in as `job`, to the server that `options` name. It
// releases the history, and returns a line for the user, which lives as long as that.
const char *publishing_send_job(History *history, const char *job, const Options *options);

// Gives a plain log the commit and branch of the current directory.
void publishing_describe(Run *run);

#endif

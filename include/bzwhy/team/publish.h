// Sends a build to the team's server. The publisher also compares it with the closest earlier ones,
// which it needs anyway in order to send only what is new. So the server analyses nothing.
#ifndef BZWHY_TEAM_PUBLISH_H
#define BZWHY_TEAM_PUBLISH_H

#include "bzwhy/team/client.h"

typedef struct {
    const char *name, *machine;
    int64_t finished;  // milliseconds since 1970, for a log that does not say
    Strings ancestors; // of the build's commit, the nearest first
} Publication;

// Withholds the secrets of `run`, in place, and appends the address of the build's page. A build
// that is there already under this name is not sent again.
bool publish_run(Client *client, const Publication *publication, Run *run, Text *link,
                 Error *error);

#endif

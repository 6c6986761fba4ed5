// Build events hold the client's whole environment, which is full of secrets.
#ifndef BZWHY_READ_CLIENT_ENV_H
#define BZWHY_READ_CLIENT_ENV_H

#include "bzwhy/model/build.h"

// From NAME=VALUE words, sets the Build's user and keeps only the variables that can reach an
// action, or whose secret value is part of an option. Its options must be set.
void client_env_keep(Build *build, const Strings *variables);

#endif

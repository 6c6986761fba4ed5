// What the host and the relay agree on. The host starts the relay as root:
//
//   relay serve [--no-cache] [--yes]   its standard input and output are a tunnel (tunnel.h)
//   relay detach [--yes]               prints what stands in the way, if anything
//
// Under the name `start` it is a container's entry point.
//
// The host sends one message, `tell TEXT`: a line for the entry point to print as it ends. The
// relay sends the rest, and opens the channels:
//
//   note TEXT                   something the user should know
//   ready REVISION              builds are served from now on
//   failed TEXT
//   began BUILD FIELD...        a FIELD is a name and value from build_fields.h, or
//                               "option" TEXT SOURCE SECTION
//   learned BUILD FIELD...
//   gap BUILD REASON            the build ended, and there is no log to trust
//   dropped BUILD               it ended before it could run anything
//   cache TOOLS                 a channel: one HTTP connection. TOOLS is a hash, in hex, of the
//                               compilers that its build can run.
//   survey                      a channel, opened as a build begins, over which the cache asks
//                               about the container's files (system/survey_socket.h)
//   log BUILD SIZE              a channel: the build's log. The host ends it once that is stored.
#ifndef BZWHY_DOCKER_PROTOCOL_H
#define BZWHY_DOCKER_PROTOCOL_H

#include <stdint.h>

#define RELAY_REVISION "3"

// All that the relay keeps in a container, apart from one line in an rc file.
#define RELAY_HOME "/.bzwhy"
#define RELAY_PROGRAM RELAY_HOME "/relay"

// Where a volume provides the relay to a container that starts with it.
#define RELAY_VOLUME "/.bzwhy-start"
#define RELAY_START RELAY_VOLUME "/start"

// The entry point and command that `start` stands in for, each word in hex and then a dot.
#define RELAY_ENTRYPOINT_VARIABLE "BZWHY_ENTRYPOINT"
#define RELAY_COMMAND_VARIABLE "BZWHY_COMMAND"

// The flat log of a TensorFlow build takes 4 GB.
#define RELAY_LOG_LIMIT ((uint64_t)16 << 30)

enum {
    RELAY_BUILD_LIMIT = 64, // that are running, or whose logs are on their way
    RELAY_TOOLS_DIGITS = 16,
    RELAY_NEEDS_CONSENT = 3 // exit status
};

#endif

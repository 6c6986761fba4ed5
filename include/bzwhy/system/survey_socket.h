// The questions and answers of survey.h over a socket that blocks. Each is preceded by its size.
// The side that answers speaks first, with an empty message, so the socket can have carried other
// traffic until then.
#ifndef BZWHY_SYSTEM_SURVEY_SOCKET_H
#define BZWHY_SYSTEM_SURVEY_SOCKET_H

#include "bzwhy/base/text.h"

// Answers until the other side has gone. SIGPIPE must be ignored.
void survey_socket_serve(int fd);

bool survey_socket_send(int fd, Str message);
// Replaces the contents of `message`.
bool survey_socket_receive(int fd, Text *message);

#endif

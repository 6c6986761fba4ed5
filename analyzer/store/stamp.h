// A stamp on a large file says that its checksum was right a moment ago, so that a popular or new
// blob goes out by sendfile alone, without being read first.
//
// The stamp is a modification time one second before the file's change time. Whatever writes to the
// file, copies it or restores its times ends that. Rot on the disk does not, so a stamp expires.
#ifndef BZWHY_STORE_STAMP_H
#define BZWHY_STORE_STAMP_H

#include <stdbool.h>

void stamp_set(int fd);
bool stamp_is_fresh(int fd);

#endif

// Users and bcrypt hashes from an Apache htpasswd file, which is read again when it changes.
// bcrypt takes milliseconds on purpose, so answers are remembered, and only two threads hash at a
// time. Other requests get VERDICT_BUSY, and should ask again shortly.
#ifndef BZWHY_SERVE_HTPASSWD_H
#define BZWHY_SERVE_HTPASSWD_H

#include <stdint.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/str.h"

typedef enum { VERDICT_ADMITTED, VERDICT_REFUSED, VERDICT_WOULD_BLOCK, VERDICT_BUSY } Verdict;

typedef struct Htpasswd Htpasswd;

Htpasswd *htpasswd_open(const char *path, Error *error);
void htpasswd_close(Htpasswd *htpasswd);

// Looks for a change of the file. While it is unreadable or malformed, nobody is admitted.
void htpasswd_refresh(Htpasswd *htpasswd);
uint32_t htpasswd_generation(const Htpasswd *htpasswd);

// `password` must be followed by a NUL.
Verdict htpasswd_check(Htpasswd *htpasswd, Str name, Str password, bool may_block);

#endif

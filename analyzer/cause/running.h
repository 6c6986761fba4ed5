// A build that is still running can be stopped, and typed again with the settings whose results it
// is overwriting.
#ifndef BZWHY_CAUSE_RUNNING_H
#define BZWHY_CAUSE_RUNNING_H

#include "inquiry.h"

// With that command, if the first cause has one.
Warning running_warn(Inquiry *inquiry);

#endif

// The step for builds that ran in a container.
#ifndef BZWHY_CAUSE_DOCKER_STEPS_H
#define BZWHY_CAUSE_DOCKER_STEPS_H

#include "../inquiry.h"

void docker_steps(Inquiry *inquiry);

#endif

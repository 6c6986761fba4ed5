// What only a recorded history can tell.
#ifndef BZWHY_CAUSE_HISTORY_STEPS_H
#define BZWHY_CAUSE_HISTORY_STEPS_H

#include "../inquiry.h"

// Before any finding is made: says which input changes Bazel had passed over already.
void history_stale_step(Inquiry *inquiry);

// After the steps of evidence/: sharpens what they leave open.
void history_steps(Inquiry *inquiry);

#endif

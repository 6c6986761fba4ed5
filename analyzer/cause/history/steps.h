// What only a recorded history can tell. It runs after the steps of evidence/, and sharpens what
// they leave open.
#ifndef BZWHY_CAUSE_HISTORY_STEPS_H
#define BZWHY_CAUSE_HISTORY_STEPS_H

#include "../inquiry.h"

void history_steps(Inquiry *inquiry);

#endif

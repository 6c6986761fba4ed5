// The steps that use evidence beyond the spawns. Each does nothing where its evidence is missing.
// explain.c gives their order.
#ifndef BZWHY_STEPS_H
#define BZWHY_STEPS_H

#include "inquiry.h"

// evidence/
void downstream_step(Inquiry *inquiry);
void version_step(Inquiry *inquiry);
void output_base_step(Inquiry *inquiry);
void inherited_step(Inquiry *inquiry);
void options_step(Inquiry *inquiry);
void twins_step(Inquiry *inquiry);
void outputs_step(Inquiry *inquiry);
void entries_step(Inquiry *inquiry);
void events_alone_step(Inquiry *inquiry);
void unseen_work_step(Inquiry *inquiry);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* What the hist engine's glue may call to find and emit synthetic events. */
#ifndef _SYNTH_SYNTH_H
#define _SYNTH_SYNTH_H

#include "def.h"

/*
 * synth_get() finds an event by name and holds it, or returns NULL. An event cannot be
 * removed while it is held. The caller of either function holds event_mutex.
 */
struct synth_def *synth_get(const char *name);
void synth_put(struct synth_def *def);

bool synth_emit(struct synth_def *def, const u64 *args);

#endif /* _SYNTH_SYNTH_H */

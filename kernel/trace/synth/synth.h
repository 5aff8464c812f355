/* SPDX-License-Identifier: GPL-2.0 */
/* What the hist engine may ask of synthetic events. */
#ifndef _SYNTH_SYNTH_H
#define _SYNTH_SYNTH_H

#include "def.h"

/* These need event_mutex. An event that is held cannot be removed. */
struct synth_def *synth_get(const char *name);
void synth_put(struct synth_def *def);

bool synth_emit(struct synth_def *def, const u64 *args);

#endif /* _SYNTH_SYNTH_H */

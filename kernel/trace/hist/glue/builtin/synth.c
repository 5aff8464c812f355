// SPDX-License-Identifier: GPL-2.0
/* Finds and holds the synthetic events that actions emit. */
#include "../../../synth/synth.h"
#include "../../core/env.h"

struct synth_def *hist_synth_get(const char *name)
{
	return synth_get(name);
}

void hist_synth_put(struct synth_def *def)
{
	synth_put(def);
}

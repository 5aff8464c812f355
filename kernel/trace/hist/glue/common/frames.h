/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds a task's stack much faster than the ORC unwinder, and with the same result. */
#ifndef _HIST_FRAMES_H
#define _HIST_FRAMES_H

#include "../../base/event.h"

#if defined(CONFIG_X86_64) && defined(CONFIG_UNWINDER_ORC)

int hist_frames_init(void);
void hist_frames_exit(void);
bool hist_frames_read(const struct hist_event *event, unsigned long *stack, unsigned int depth);

#else

static inline int hist_frames_init(void)
{
	return 0;
}

static inline void hist_frames_exit(void) { }

static inline bool hist_frames_read(const struct hist_event *event, unsigned long *stack,
				    unsigned int depth)
{
	return false;
}

#endif

#endif /* _HIST_FRAMES_H */

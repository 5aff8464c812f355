/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tracing core does not know our synthetic events. One that is to be recorded gets a mirror:
 * a synthetic event of stock's with the same name and fields, whose records the trace can print.
 */
#ifndef _HIST_MIRROR_H
#define _HIST_MIRROR_H

/* Removes the mirrors of events that are no longer defined. Needs the lock of commands. */
void hist_mirrors_tidy(void);

#endif /* _HIST_MIRROR_H */

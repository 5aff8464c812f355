/* SPDX-License-Identifier: GPL-2.0 */
/* The limit on ring_buffer_nest_start(), which <linux/ring_buffer.h> declares. */
#ifndef _LINUX_RING_BUFFER_NEST_H
#define _LINUX_RING_BUFFER_NEST_H

#include <linux/types.h>

/*
 * How many calls of ring_buffer_nest_start() may be open in each of task,
 * softirq, hardirq and NMI context. A write any deeper is refused.
 */
#define RING_BUFFER_NEST_MAX	12

bool ring_buffer_nest_too_deep(void);

#endif /* _LINUX_RING_BUFFER_NEST_H */

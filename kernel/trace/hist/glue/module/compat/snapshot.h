/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel exports these, but declares them in a header that modules cannot see. */
#ifndef _HIST_COMPAT_SNAPSHOT_H
#define _HIST_COMPAT_SNAPSHOT_H

#include <linux/types.h>

struct trace_array;

void tracing_snapshot_cond(struct trace_array *tr, void *cond_data);
int tracing_snapshot_cond_enable(struct trace_array *tr, void *cond_data,
				 bool (*update)(struct trace_array *tr, void *cond_data));
int tracing_snapshot_cond_disable(struct trace_array *tr);

#endif /* _HIST_COMPAT_SNAPSHOT_H */

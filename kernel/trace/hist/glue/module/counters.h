/* SPDX-License-Identifier: GPL-2.0 */
/* Hears any event that perf can count, through a counter on each CPU. See hist_by_counters. */
#ifndef _HIST_COUNTERS_H
#define _HIST_COUNTERS_H

struct hist_counters;

/* Takes NULL. The counters have been stopped, and no event runs on them any more. */
void hist_counters_free(struct hist_counters *counters);

int hist_counters_init(void);
void hist_counters_exit(void);

#endif /* _HIST_COUNTERS_H */

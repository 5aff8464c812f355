// SPDX-License-Identifier: GPL-2.0
/* Wakes the tasks that wait in poll() for a histogram to change. */
#include "glue.h"

/* The open files that have been polled. Changes under event_mutex. */
int hist_pollers __read_mostly;

void hist_wake_readers(void)
{
	hist_poll_wakeup();
}

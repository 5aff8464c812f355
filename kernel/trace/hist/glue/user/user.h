/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The engine's home inside synthctl. This folder has what needs nothing but the C library.
 * synthctl's own folder user/ brings the events and knows the tasks, and so defines the rest of
 * standalone/home.h.
 *
 * There is no lock here. The caller lets only one thread at a time use the engine.
 */
#ifndef _HIST_USER_H
#define _HIST_USER_H

#include "../standalone/home.h"
#include "../standalone/listener.h"
#include "../standalone/log.h"

/* What every clock reads: the time of the event that runs, or that up to which all have run. */
extern u64 hist_user_time;

/* If set, it is called when snapshot() has found a new peak. There is no buffer to swap. */
extern void (*hist_user_snapshot)(u64 value);

/**
 * struct hist_user_reading - what a control file held at one moment
 * @format: prints @copies; NULL if the file shows no histogram
 * @copies: those of its histograms
 * @text: all of the file, if there is no @format
 */
struct hist_user_reading {
	const struct hist_format *format;
	struct list_head copies;
	char *text;
};

int hist_user_write(const char *path, const char *text);
int hist_user_take(const char *path, bool drain, struct hist_user_reading *reading);
char *hist_user_print(struct hist_user_reading *reading);

#endif /* _HIST_USER_H */

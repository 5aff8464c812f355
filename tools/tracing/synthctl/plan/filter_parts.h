/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a filter apart, so that each of its conditions can be tested where it belongs. */
#ifndef PLAN_FILTER_PARTS_H
#define PLAN_FILTER_PARTS_H

#include "tracefs/event.h"

struct words filter_conditions(const char *filter);
const char *filter_rewrite(const char *filter,
			   const char *(*rewrite)(const char *comparison, const void *data),
			   const void *data);
const char *filter_renamed(const char *filter, const char *field, const char *name);
const char *filter_moved(const char *filter, const char *(*carry)(const char *field, void *data),
			 void *data);
void filter_refuse_local_pids(const char *filter, const struct event *event);

#endif /* PLAN_FILTER_PARTS_H */

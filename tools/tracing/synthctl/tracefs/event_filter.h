/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The text of the kernel's event filters. A NULL filter lets every event pass. Filters
 * on the rows of a result are a different thing, and are in view/row_filter.h.
 */
#ifndef TRACEFS_EVENT_FILTER_H
#define TRACEFS_EVENT_FILTER_H

#include "tracefs/event.h"

const char *filter_typed(const char *text);
const char *filter_and(const char *a, const char *b);
struct words filter_fields(const char *filter);
bool filter_field_is_generic(const char *name);
void filter_check(const char *filter, const struct event *event);

#endif /* TRACEFS_EVENT_FILTER_H */

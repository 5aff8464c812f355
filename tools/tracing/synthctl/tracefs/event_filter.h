/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel event filters, as text. NULL is the filter that passes everything. */
#ifndef TRACEFS_EVENT_FILTER_H
#define TRACEFS_EVENT_FILTER_H

#include "tracefs/event.h"

const char *filter_typed(const char *text);
const char *filter_and(const char *a, const char *b);
struct words filter_fields(const char *filter);
bool filter_field_is_generic(const char *name);
void filter_check(const char *filter, const struct event *event);

#endif /* TRACEFS_EVENT_FILTER_H */

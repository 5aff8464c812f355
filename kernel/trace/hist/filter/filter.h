/* SPDX-License-Identifier: GPL-2.0 */
/* Compiles the kernel's event filters, as in "pid > 1 && comm ~ 'sh*'", and runs them. */
#ifndef _HIST_FILTER_H
#define _HIST_FILTER_H

#include "../base/error.h"

struct hist_filter;
struct hist_site;

struct hist_filter *hist_filter_create(struct hist_site *site, const char *text,
				       struct hist_error *error);
void hist_filter_free(struct hist_filter *filter);
bool hist_filter_match(const struct hist_filter *filter, const void *record);

#endif /* _HIST_FILTER_H */

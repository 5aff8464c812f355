/* SPDX-License-Identifier: GPL-2.0 */
/* The words and the chart around a table. Strings are allocated and escaped. */
#ifndef VIEW_SUMMARY_H
#define VIEW_SUMMARY_H

#include "view/view.h"

/* A sentence under a table. A warning says that the figures are not the whole truth. */
typedef void remark_fn(void *data, const char *label, const char *text, bool warning);

char *summary_title(const struct result *result);
char *summary_extent(const struct view *view);
void summary_remarks(const struct view *view, remark_fn *remark, void *data);

/* At most one for each power of two, and one for all that is negative. */
#define CHART_MAX_BARS 66

/* A distribution by powers of two, with the empty ones in between. */
struct chart {
	struct bucket bars[CHART_MAX_BARS];
	size_t nr;
	uint64_t tallest;
	uint64_t total;
};

void chart_init(struct chart *chart, const struct dist *dist);
char *chart_text(const struct dist *dist, unsigned int flags, size_t width);

#endif /* VIEW_SUMMARY_H */

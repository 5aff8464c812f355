/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The title, the remarks and the chart that surround a table. The strings that are
 * returned are already escaped, and the caller frees them.
 */
#ifndef VIEW_SUMMARY_H
#define VIEW_SUMMARY_H

#include "view/view.h"

/*
 * Receives one remark to print under a table. With @warning, the remark says that the
 * figures are incomplete.
 */
typedef void remark_fn(void *data, const char *label, const char *text, bool warning);

char *summary_title(const struct result *result);
/* Returns NULL unless the view is of "why", and has one. */
char *summary_verdict(const struct view *view);
char *summary_extent(const struct view *view);
void summary_remarks(const struct view *view, remark_fn *remark, void *data);

/* A chart has at most one bar for each power of two, and one for all negative values. */
#define CHART_MAX_BARS 66

/* A distribution with one bar for each power of two. Empty bars between others are included. */
struct chart {
	struct bucket bars[CHART_MAX_BARS];
	size_t nr;
	uint64_t tallest;
	uint64_t total;
};

void chart_init(struct chart *chart, const struct dist *dist);
char *chart_text(const struct dist *dist, unsigned int flags, size_t width);

#endif /* VIEW_SUMMARY_H */

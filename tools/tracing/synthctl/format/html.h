/* SPDX-License-Identifier: GPL-2.0 */
/* The figures of the HTML page: the chart of a distribution, and its heat map over time. */
#ifndef FORMAT_HTML_H
#define FORMAT_HTML_H

#include "format/format.h"

void html_put_chart(FILE *out, const struct view *view);
void html_put_timeline(FILE *out, const struct timeline *timeline, const struct view *view);

#endif /* FORMAT_HTML_H */

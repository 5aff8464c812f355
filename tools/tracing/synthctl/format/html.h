/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the HTML page. A picture writes nothing if the view has nothing for it. */
#ifndef FORMAT_HTML_H
#define FORMAT_HTML_H

#include "format/format.h"

/* html_text.c keeps other people's text from being markup. */
void html_put_text(FILE *out, const char *escaped);
void html_put_element(FILE *out, const char *opening, char *escaped, const char *closing);
char *html_shortened(const char *escaped, size_t length);
char *html_name(const char *raw);
const char *html_state_class(const char *state, size_t length);
void html_begin_box(FILE *out, const char *class, uint64_t start, uint64_t size, size_t row,
		    unsigned int unit);

/* html_figures.c draws a distribution, and its heat map over time. */
void html_put_chart(FILE *out, const struct view *view);
void html_put_timeline(FILE *out, const struct timeline *timeline, const struct view *view);

/* Each of these pictures has a file of its own. */
void html_put_steps(FILE *out, const struct view *view);
void html_put_states(FILE *out, const struct view *view);
void html_put_flame(FILE *out, const struct view *view);

#endif /* FORMAT_HTML_H */

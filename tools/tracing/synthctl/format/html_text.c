// SPDX-License-Identifier: GPL-2.0
/* Text for the HTML page. "Escaped" text has been through text_escaped(). */
#include <inttypes.h>

#include "format/html.h"
#include "result/human.h"
#include "util/text.h"
#include "util/util.h"

/* A picture has no room for more of a name, and a C++ symbol can have thousands of bytes. */
#define MAX_NAME 200

void html_put_text(FILE *out, const char *escaped)
{
	for (; *escaped; escaped++) {
		if (strchr("<>&\"'", *escaped))
			fprintf(out, "&#%d;", *escaped);
		else
			fputc(*escaped, out);
	}
}

/* Frees @escaped. */
void html_put_element(FILE *out, const char *opening, char *escaped, const char *closing)
{
	fputs(opening, out);
	html_put_text(out, escaped);
	fputs(closing, out);
	free(escaped);
}

/* The first @length bytes of a name, or as much of them as a picture takes. */
char *html_shortened(const char *escaped, size_t length)
{
	if (length <= MAX_NAME)
		return must(strndup(escaped, length));
	for (length = MAX_NAME; (escaped[length] & 0xc0) == 0x80;)
		length--;
	return must_format("%.*s...", (int)length, escaped);
}

/* A name for a picture, escaped and shortened. */
char *html_name(const char *raw)
{
	autofree char *escaped = text_escaped(raw);

	return html_shortened(escaped, strlen(escaped));
}

/* Returns the class that gives a state its colour. A saved file can have any text as a state. */
const char *html_state_class(const char *state, size_t length)
{
	static const char *const classes[] = {
		"running", "interrupted", "runnable", "throttled", "disk", "lock", "network",
		"pipe", "child", "memory", "sleep", "stopped", "other",
	};

	for (size_t i = 0; i < countof(classes); i++)
		if (!strncmp(classes[i], state, length) && !classes[i][length])
			return classes[i];
	return "unknown";
}

/*
 * Begins a box that the script places in a picture, at @start on row @row. Its title has its
 * @size, in the @unit of some COLUMN_* flags, and is left open for more.
 */
void html_begin_box(FILE *out, const char *class, uint64_t start, uint64_t size, size_t row,
		    unsigned int unit)
{
	autofree char *amount = human_number(num_uint(size), unit);

	fprintf(out, "<button class=\"%s\" data-span=\"%" PRIu64 " %" PRIu64 " %zu\" title=\"%s",
		class, start, size, row, amount);
}

// SPDX-License-Identifier: GPL-2.0
/* Cutting the listing of a recording's formats into one text for each event. */
#include "record/catalog.h"

#define HEADING "system: "

static const char *line_after(const char *text, const char *label)
{
	text = skip_prefix(strstr(text, label) ?: label, label);
	return textf("%.*s", (int)strcspn(text, "\n"), text);
}

/* @text is that of DAT_FORMATS. */
void catalog_read(struct catalog *catalog, const char *text)
{
	while (skip_prefix(text, HEADING) && strchr(text, '\n')) {
		const char *format = strchr(text, '\n') + 1;
		const char *end = strstr(format, "\n" HEADING);

		end = end ? end + 1 : strchr(format, '\0');
		format = textf("%.*s", (int)(end - format), format);
		words_add(&catalog->titles,
			  textf("%s:%s", line_after(text, HEADING), line_after(format, "name: ")));
		words_add(&catalog->formats, format);
		text = end;
	}
}

const char *catalog_find(const struct catalog *catalog, const char *system, const char *name)
{
	autofree char *title = must_format("%s:%s", system, name);

	for (size_t i = 0; i < catalog->titles.nr; i++)
		if (!strcmp(catalog->titles.at[i], title))
			return catalog->formats.at[i];
	return NULL;
}

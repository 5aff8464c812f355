// SPDX-License-Identifier: GPL-2.0
/* The table of output formats. */
#include "format/format.h"
#include "util/util.h"

static const struct format formats[] = {
	{ "table", table_write, .localised = true },
	{ "json", .write = json_write },
	{ "csv", csv_write, .rows_only = true },
	{ "folded", folded_write, .cumulative = true, .once = true, .rows_only = true },
	{ "prometheus", prometheus_write, .cumulative = true },
	{ "html", html_write, .cumulative = true, .once = true, .interval_ms = 500 },
};

struct words format_names(void)
{
	struct words names = {};

	for (size_t i = 0; i < countof(formats); i++)
		words_add(&names, formats[i].name);
	return names;
}

/* Returns NULL if no format has this name. */
const struct format *format_find(const char *name)
{
	for (size_t i = 0; i < countof(formats); i++)
		if (!strcasecmp(name, formats[i].name))
			return &formats[i];
	return NULL;
}

const struct format *format_of(const struct report_options *options)
{
	return options->format ?: &formats[0];
}

unsigned int report_interval_ms(const struct report_options *options)
{
	return format_of(options)->interval_ms;
}

// SPDX-License-Identifier: GPL-2.0
/* The table of output formats. */
#include "format/format.h"
#include "util/util.h"

static const struct format formats[] = {
	{ "table", table_write, .localised = true },
	{ "json", json_write, { ".json", ".jsonl", ".ndjson" } },
	{ "csv", csv_write, { ".csv" }, .rows_only = true },
	{ "folded", folded_write, { ".folded", ".collapsed" }, .cumulative = true, .once = true,
	  .rows_only = true },
	{ "prometheus", prometheus_write, { ".prom" }, .cumulative = true, .is_watched = true },
	{ "html", html_write, { ".html", ".htm" }, .cumulative = true, .once = true,
	  .interval_ms = 500 },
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

static const struct format *format_of_file(const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;

	for (size_t i = 0; extension && i < countof(formats); i++)
		for (size_t k = 0; k < countof(formats[i].extensions); k++)
			if (!strcasecmp(extension, formats[i].extensions[k] ?: ""))
				return &formats[i];
	return &formats[0];
}

const struct format *format_of(const struct report_options *options)
{
	return options->format ?: format_of_file(options->output);
}

unsigned int report_interval_ms(const struct report_options *options)
{
	return format_of(options)->interval_ms;
}

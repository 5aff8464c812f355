// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer on hist text and saved JSON. What is accepted goes through a
 * comparison and every format, and the JSON written for it must be accepted too.
 */
#include "format/format.h"
#include "read/read.h"
#include "result/compare.h"
#include "util/error.h"
#include "util/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *write_as(const char *format, const struct result *result, const char *filter)
{
	static struct timeline timeline;
	struct report_options options = { .hierarchy = result->nr_rows % 2, .filter = filter };
	struct view view;
	struct page page = { .views = &view, .nr_views = 1, .timeline = &timeline };
	char *text;
	size_t size;

	options.format = format_find(format);
	if (view_build(&view, result, &options))
		return NULL;
	timeline_add(&timeline, &view);
	timeline_add(&timeline, &view);
	page.out = must(open_memstream(&text, &size));
	options.format->write(&page);
	fclose(page.out);
	timeline_clear(&timeline);
	view_clear(&view);
	return text;
}

static bool same_extent(const struct result *a, const struct result *b)
{
	return a->nr_rows == b->nr_rows && !result_find_other(a) == !result_find_other(b) &&
	       a->nr_values == b->nr_values && a->nr_dists == b->nr_dists &&
	       a->nr_open == b->nr_open && a->nr_open_more == b->nr_open_more &&
	       a->revision == b->revision && a->lost_complete == b->lost_complete;
}

static void exercise(const struct result *result)
{
	static const char *const formats[] = { "table", "csv", "folded", "prometheus", "html" };
	char *json = write_as("json", result, NULL);
	struct document again;

	if (document_parse(&again, json, strlen(json))) {
		warnx("%s in:\n%s", last_error(), json);
		abort();
	}
	if (again.nr != 1 || !same_extent(again.results[0], result))
		abort();
	document_clear(&again);
	free(json);
	for (size_t i = 0; i < countof(formats); i++)
		free(write_as(formats[i], result, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct document doc;

	if (document_salvage_text(&doc, (const char *)data, size))
		return 0;
	for (size_t i = 0; i < doc.nr; i++) {
		struct result *result = doc.results[i];
		struct result *diff = result_compare(doc.results[0], result);

		exercise(result);
		if (diff)
			exercise(diff);
		result_free(diff);
		/* The trigger's own filter doubles as input for the parser of --filter. */
		if (result->trigger && strstr(result->trigger, " if "))
			free(write_as("csv", result, strstr(result->trigger, " if ") + 4));
	}
	document_clear(&doc);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Prometheus's text format. One series twice, or one family in two places,
 * would fail the whole scrape. So families have fixed names, whatever users
 * choose goes into labels, and rows that would print alike are added up first.
 */
#include <ctype.h>
#include <inttypes.h>

#include "format/format.h"
#include "result/human.h"
#include "util/text.h"
#include "util/util.h"
#include "view/series.h"

/* Latency buckets are the same in every series and run: 2^7 ns to 2^36 ns, about 69 s. */
#define FIRST_OCTAVE	7
#define LAST_OCTAVE	36

/**
 * struct source - one view, as series
 * @view: the view
 * @labels: those that all its series have
 * @rows: keyed by their further labels as text, each with the distribution that it exports
 */
struct source {
	const struct view *view;
	char *labels;
	struct result *rows;
};

struct family {
	const char *name;
	const char *type;
	const char *help;
	void (*put)(struct family *family, const struct source *source, const struct row *row);
	FILE *out;
	bool announced;
};

static void put_quoted(FILE *out, const char *value)
{
	autofree char *safe = text_escaped(value);

	fputc('"', out);
	for (const char *c = safe; *c; c++) {
		if (*c == '"' || *c == '\\')
			fputc('\\', out);
		fputc(*c, out);
	}
	fputc('"', out);
}

static void put_label(FILE *out, const char *name, const char *value)
{
	fprintf(out, ",%s=", name);
	put_quoted(out, value);
}

static char *sanitised(const char *name)
{
	char *label = must_copy(name);

	for (char *c = label; *c; c++)
		*c = isalnum((unsigned char)*c) ? tolower((unsigned char)*c) : '_';
	return label;
}

/* A name that is taken or not allowed gets the key's place in front: "key2_le". */
static char *label_name(const struct result *result, size_t key)
{
	static const char *const taken[] = {
		"le", "quantile", "job", "instance",
		"measurement", "recipe", "event", "histogram", "field", "cause",
	};
	autofree char *name = sanitised(result->keys[key].name);
	bool clash = !isalpha((unsigned char)*name) ||
		     (skip_prefix(name, "key") && isdigit((unsigned char)name[3]));

	for (size_t i = 0; i < countof(taken); i++)
		clash |= !strcmp(name, taken[i]);
	for (size_t i = 0; i < key; i++) {
		autofree char *other = sanitised(result->keys[i].name);

		clash |= !strcmp(name, other);
	}
	return clash ? must_format("key%zu_%s", key + 1, name) : must_copy(name);
}

static char *row_labels(const struct view *view, char *const *names, const struct row *row)
{
	const struct result *result = view->result;
	char *labels;
	size_t size;
	FILE *out = must(open_memstream(&labels, &size));

	for (size_t i = 0; i < result->nr_keys; i++) {
		const struct cell *key = &row->keys[i];
		autofree char *text = NULL;

		if (row->is_other) {
			fprintf(out, ",%s=\"" TEXT_OTHER "\"", names[i]);
			continue;
		}
		if ((int)i == view->range_key)
			continue;
		if (key->type == CELL_NUMBER && key->text && result->keys[i].flags & COLUMN_TASK)
			text = must_format("%s [%" PRIu64 "]", key->text, key->num.bits);
		else
			text = plain_name(key, &result->keys[i]);
		put_label(out, names[i], text);
	}
	fclose(out);
	return labels;
}

/* A key of ranges becomes the buckets of the row that the other keys name. */
static void add_series(struct source *source, const char *labels, const struct row *from)
{
	const struct view *view = source->view;
	struct cell key[RESULT_MAX_KEYS] = { cell_string(labels) };
	size_t known = source->rows->nr_rows;
	struct row *row = result_row(source->rows, key);
	struct dist none[RESULT_MAX_VALUES] = {};
	struct row figures = *from;

	/* Of the rows' own distributions, only a latency's is exported. */
	if (view->result->kind != RESULT_LATENCY)
		figures.dists = none;
	row_merge(view->result, row, &figures);
	/* A row on its own keeps also the values that do not add up. */
	for (size_t i = 0; source->rows->nr_rows > known && i < view->result->nr_values; i++)
		cell_set(&row->values[i], from->values[i]);
	if (view->range_key >= 0 && !from->is_other &&
	    from->keys[view->range_key].type == CELL_RANGE)
		dist_add(&row->dists[0], from->keys[view->range_key].num,
			 from->keys[view->range_key].high, from->count);
}

/* The rows that come first in the view get series of their own, and the rest go to "(other)". */
static void add_all_series(struct source *source, char *const *names)
{
	const struct view *view = source->view;
	const struct row excess = { .is_other = true, .keys = (struct cell *)other_key };
	autofree char *other = row_labels(view, names, &excess);
	size_t room = series_limit(view->options);

	for (size_t i = 0; i < view->nr_lines; i++) {
		struct row row = *view->lines[i].row;
		autofree char *labels = row_labels(view, names, &row);
		struct cell key[RESULT_MAX_KEYS] = { cell_string(labels) };

		if (view->lines[i].subtotal)
			continue;
		if (!row.is_other && !result_find(source->rows, key)) {
			row.is_other = !room;
			room -= !!room;
		}
		add_series(source, row.is_other ? other : labels, &row);
	}
}

static void source_init(struct source *source, const struct page *page, size_t place)
{
	const struct view *view = &page->views[place];
	const struct result *result = view->result;
	char *names[RESULT_MAX_KEYS] = {};
	size_t size;
	FILE *out = must(open_memstream(&source->labels, &size));

	if (page->names)
		put_label(out, "measurement", page->names[place]);
	put_label(out, "recipe", result->name ?: "hist");
	if (result->event)
		put_label(out, "event", result->event);
	if (page->nr_views > 1 && !page->names)
		fprintf(out, ",histogram=\"%zu\"", place + 1);
	fclose(out);
	source->view = view;
	source->rows = result_new_like(result);
	source->rows->nr_dists = result->nr_dists ?: 1;
	if (!result->nr_keys)
		result_add_key(source->rows, "labels", 0);
	for (size_t i = 0; i < result->nr_keys; i++)
		names[i] = label_name(result, i);
	add_all_series(source, names);
	for (size_t i = 0; i < result->nr_keys; i++)
		free(names[i]);
}

static void announce(struct family *family)
{
	if (!family->announced)
		fprintf(family->out, "# HELP %s %s\n# TYPE %s %s\n", family->name, family->help,
			family->name, family->type);
	family->announced = true;
}

/* Writes a sample up to its last label. */
static FILE *start_sample(struct family *family, const char *suffix, const struct source *source,
			  const struct row *row)
{
	announce(family);
	fprintf(family->out, "%s%s{%s%s", family->name, suffix, source->labels + 1,
		row ? row->keys[0].text : "");
	return family->out;
}

static void put_histogram(struct family *family, const struct source *source,
			  const struct row *row, const struct dist *bounds, double unit)
{
	const struct dist *dist = &row->dists[0];
	uint64_t below = 0;

	for (size_t i = 0, next = 0; dist->nr && i < bounds->nr; i++) {
		struct num bound = dist_bucket(bounds, i).high;

		while (next < dist->nr && num_compare(dist_bucket(dist, next).high, bound) <= 0)
			below += dist_bucket(dist, next++).count;
		fprintf(start_sample(family, "_bucket", source, row),
			",le=\"%.*g\"} %" PRIu64 "\n", unit > 1 ? 15 : 17, num_double(bound) / unit,
			below);
	}
	fprintf(start_sample(family, "_bucket", source, row), ",le=\"+Inf\"} %" PRIu64 "\n",
		row->count);
	fprintf(start_sample(family, "_count", source, row), "} %" PRIu64 "\n", row->count);
}

static void put_seconds(struct family *family, const char *suffix, const struct source *source,
			const struct row *row, struct cell ns)
{
	if (ns.type)
		fprintf(start_sample(family, suffix, source, row), "} %.9f\n",
			num_double(ns.num) / 1e9);
}

static void put_latency(struct family *family, const struct source *source, const struct row *row)
{
	struct bucket octaves[LAST_OCTAVE - FIRST_OCTAVE + 1] = {};
	struct dist bounds = { .buckets = octaves, .in_full = true, .nr = countof(octaves) };

	if (source->view->result->kind != RESULT_LATENCY)
		return;
	for (size_t i = 0; i < countof(octaves); i++)
		octaves[i].high = cell_log2(FIRST_OCTAVE + i).high;
	put_histogram(family, source, row, &bounds, 1e9);
	put_seconds(family, "_sum", source, row, row->values[LATENCY_TOTAL]);
}

static void put_worst(struct family *family, const struct source *source, const struct row *row)
{
	if (source->view->result->kind == RESULT_LATENCY)
		put_seconds(family, "", source, row, row->values[LATENCY_MAX]);
}

static void put_ranges(struct family *family, const struct source *source, const struct row *row)
{
	const struct view *view = source->view;
	char digits[NUM_TEXT_SIZE];
	int sum;

	if (view->range_key < 0)
		return;
	put_histogram(family, source, row, &view->dist, 1);
	sum = result_find_stat(view->result, view->result->keys[view->range_key].name, STAT_SUM);
	if (sum >= 0 && row->values[sum].type)
		fprintf(start_sample(family, "_sum", source, row), "} %s\n",
			num_text(row->values[sum].num, digits));
}

static void put_events(struct family *family, const struct source *source, const struct row *row)
{
	if (source->view->result->kind != RESULT_LATENCY && !source->view->result->no_counts)
		fprintf(start_sample(family, "", source, row), "} %" PRIu64 "\n", row->count);
}

/* Sums go into the family of counters, and all other values into that of gauges. */
static void put_values(struct family *family, const struct source *source, const struct row *row)
{
	const struct result *result = source->view->result;
	size_t first = result->kind == RESULT_LATENCY ? LATENCY_TOTAL + 1 : 0;
	bool counters = !strcmp(family->type, "counter");

	for (size_t i = first; i < result->nr_values; i++) {
		const struct column *column = &result->values[i];
		struct cell value = row_value(result, row, i);
		bool is_sum = column->stat == STAT_SUM;
		autofree char *text = plain_cell(&value, column);

		if (!value.type || is_sum != counters)
			continue;
		put_label(start_sample(family, "", source, row), "field", column->name);
		fprintf(family->out, "} %s\n", text);
	}
}

static void put_losses(FILE *out, const struct source *sources, size_t nr)
{
	struct family family = {
		"synthctl_lost_total", "counter", "Events not counted or paired.", .out = out
	};

	for (const struct source *source = sources; source < sources + nr; source++)
		for (int i = 0; i < NR_LOSSES; i++)
			if (source->view->result->lost_known & 1U << i)
				fprintf(start_sample(&family, "", source, NULL),
					",cause=\"%s\"} %" PRIu64 "\n", loss_names[i],
					source->view->result->lost[i]);
}

static void put_open(FILE *out, const struct source *sources, size_t nr)
{
	struct family family = {
		"synthctl_open_max_seconds", "gauge", "The longest wait that has not ended.",
		.out = out,
	};

	for (const struct source *source = sources; source < sources + nr; source++)
		if (source->view->result->nr_open)
			put_seconds(&family, "", source, NULL,
				    cell_number(source->view->open[0]->value));
}

static const struct family families[] = {
	{ "synthctl_latency_seconds", "histogram", "Time from start to end.", .put = put_latency },
	{ "synthctl_latency_max_seconds", "gauge", "The longest such time.", .put = put_worst },
	{ "synthctl_distribution", "histogram", "Events by a key's range.", .put = put_ranges },
	{ "synthctl_events_total", "counter", "Events counted.", .put = put_events },
	{ "synthctl_field_total", "counter", "The sum of a field.", .put = put_values },
	{ "synthctl_field", "gauge", "Another statistic of a field.", .put = put_values },
};

static FILE *start_health(struct family *family, const struct served *served)
{
	announce(family);
	fprintf(family->out, "%s{measurement=", family->name);
	put_quoted(family->out, served->name);
	return family->out;
}

void prometheus_write_health(FILE *out, const struct served *served, size_t nr)
{
	struct family up = { "synthctl_up", "gauge", "1 if the measurement runs.", .out = out };
	struct family time = {
		"synthctl_measured_seconds_total", "counter", "How long it has run.", .out = out,
	};

	for (size_t i = 0; i < nr; i++)
		fprintf(start_health(&up, &served[i]), "} %d\n", served[i].is_up);
	for (size_t i = 0; i < nr; i++)
		fprintf(start_health(&time, &served[i]), "} %.9f\n", served[i].measured_ns / 1e9);
}

void prometheus_write(const struct page *page)
{
	autofree struct source *sources = must_zalloc(page->nr_views, sizeof(*sources));

	for (size_t i = 0; i < page->nr_views; i++)
		source_init(&sources[i], page, i);
	for (size_t f = 0; f < countof(families); f++) {
		struct family family = families[f];

		family.out = page->out;
		for (size_t i = 0; i < page->nr_views; i++)
			for (size_t k = 0; k < sources[i].rows->nr_rows; k++)
				family.put(&family, &sources[i], sources[i].rows->rows[k]);
	}
	put_open(page->out, sources, page->nr_views);
	put_losses(page->out, sources, page->nr_views);
	for (size_t i = 0; i < page->nr_views; i++) {
		free(sources[i].labels);
		result_free(sources[i].rows);
	}
}

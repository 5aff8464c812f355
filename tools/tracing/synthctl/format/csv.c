// SPDX-License-Identifier: GPL-2.0
/* The CSV format: RFC 4180 quoting, exact numbers, and text that no spreadsheet runs. */
#include <inttypes.h>

#include "format/format.h"
#include "result/human.h"
#include "util/text.h"
#include "util/util.h"

#define LABELLED (COLUMN_TASK | COLUMN_SYM | COLUMN_OFFSET | COLUMN_SYSCALL)

struct record {
	FILE *out;
	bool started;
};

static void next_field(struct record *record)
{
	if (record->started)
		fputc(',', record->out);
	record->started = true;
}

static void end_record(struct record *record)
{
	fputc('\n', record->out);
	record->started = false;
}

static void put_text(struct record *record, const char *text)
{
	autofree char *safe = text_escaped(text);
	bool formula = *skip_blanks(safe) && strchr("=+-@", *skip_blanks(safe));
	bool quoted = formula || strpbrk(safe, "\",; ");

	next_field(record);
	fputs(formula ? "\"'" : quoted ? "\"" : "", record->out);
	for (const char *c = safe; *c; c++) {
		if (*c == '"')
			fputc('"', record->out);
		fputc(*c, record->out);
	}
	if (quoted)
		fputc('"', record->out);
}

static void put_count(struct record *record, uint64_t count)
{
	next_field(record);
	fprintf(record->out, "%" PRIu64, count);
}

/* A label with no column of its own, such as the names of flags, stands for its number. */
static void put_cell(struct record *record, const struct column *column, struct cell cell)
{
	autofree char *text = plain_cell(&cell, column);
	bool own_column = column->flags & LABELLED;

	if (cell.type == CELL_OTHER) {
		next_field(record);
		fputs(TEXT_OTHER, record->out);
	} else if (cell.type != CELL_NUMBER) {
		put_text(record, text);
	} else if (cell.text && !own_column) {
		put_text(record, cell.text);
	} else {
		next_field(record);
		fputs(text, record->out);
	}
	if (own_column)
		put_text(record, cell.type == CELL_NUMBER && cell.text ? cell.text : "");
}

static void put_name(struct record *record, const struct column *column)
{
	autofree char *label = must_format("%s.%s", column->name, label_suffix(column));

	put_text(record, column->name);
	if (column->flags & LABELLED)
		put_text(record, label);
}

/* Returns the value in place @i. A latency has p999 last, so that scripts can count on the rest. */
static size_t value_at(const struct result *result, size_t i)
{
	if (result->kind != RESULT_LATENCY || i < LATENCY_P999)
		return i;
	return i + 1 < result->nr_values ? i + 1 : LATENCY_P999;
}

static void put_header(struct record *record, const struct view *view)
{
	const struct result *result = view->result;

	if (result->interval) {
		put_text(record, "interval");
		put_text(record, "start_ns");
	}
	if (view->nested)
		put_text(record, "level");
	for (size_t i = 0; i < result->nr_keys; i++)
		put_name(record, &result->keys[i]);
	if (!result->no_counts)
		put_name(record, ref_column((struct column_ref){ REF_COUNT, 0 }, result));
	for (size_t i = 0; i < result->nr_values; i++)
		put_name(record, &result->values[value_at(result, i)]);
	end_record(record);
}

static void put_line(struct record *record, const struct view *view, const struct line *line)
{
	const struct result *result = view->result;

	if (result->interval) {
		put_count(record, result->interval);
		put_count(record, result->start_ns);
	}
	if (view->nested)
		put_count(record, line->depth + 1);
	for (size_t i = 0; i < result->nr_keys; i++)
		put_cell(record, &result->keys[i], line->row->keys[i]);
	if (!result->no_counts)
		put_count(record, line->row->count);
	for (size_t i = 0; i < result->nr_values; i++)
		put_cell(record, &result->values[value_at(result, i)],
			 row_value(result, line->row, value_at(result, i)));
	end_record(record);
}

void csv_write(const struct page *page)
{
	struct record record = { .out = page->out };

	for (size_t i = 0; i < page->nr_views; i++) {
		const struct view *view = &page->views[i];

		if (i)
			end_record(&record);
		if (!page->continued)
			put_header(&record, view);
		for (size_t k = 0; k < view->nr_lines; k++)
			put_line(&record, view, &view->lines[k]);
	}
}

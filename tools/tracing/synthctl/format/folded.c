// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, for flame graphs: "KEY;OUTERMOST;...;INNERMOST WEIGHT". */
#include <inttypes.h>

#include "format/format.h"
#include "result/human.h"
#include "util/text.h"
#include "util/util.h"

static void put_frame(FILE *out, const char *name, bool *first)
{
	autofree char *safe = text_escaped(*name ? name : "[unknown]");

	if (!*first)
		fputc(';', out);
	*first = false;
	for (const char *c = safe; *c; c++) {
		if (*c == ';')
			fputs("\\x3b", out);
		else
			fputc(*c, out);
	}
}

/* Offsets go, so that all calls from one function share its box. */
static void put_stack(FILE *out, const char *frames, bool *first)
{
	autofree char *copy = must_format("\n%s", frames);

	for (char *newline; (newline = strrchr(copy, '\n')); *newline = '\0') {
		char *offset = strstr(newline, "+0x");

		if (offset)
			*offset = '\0';
		put_frame(out, newline + 1, first);
	}
}

/* Time spent, for a latency, unless --sort names the count. */
static struct cell weight(const struct view *view, const struct row *row)
{
	bool by_count = view->order.nr && view->order.terms[0].ref.kind == REF_COUNT;

	if (view->result->kind == RESULT_LATENCY && !by_count &&
	    view->total->values[LATENCY_TOTAL].type)
		return row->values[LATENCY_TOTAL];
	return ref_cell(view->weight, view->result, row);
}

static void put_keys(FILE *out, const struct result *result, const struct row *row)
{
	bool first = true;

	if (row->is_other) {
		fputs(TEXT_OTHER, out);
		return;
	}
	for (size_t i = 0; i < result->nr_keys; i++) {
		autofree char *plain = plain_cell(&row->keys[i], &result->keys[i]);

		if (row->keys[i].type != CELL_STACK)
			put_frame(out, row->keys[i].text ?: plain, &first);
	}
	for (size_t i = 0; i < result->nr_keys; i++)
		if (row->keys[i].type == CELL_STACK)
			put_stack(out, row->keys[i].text, &first);
	if (first)
		fputs("all", out);
}

static void put_row(FILE *out, const struct view *view, const struct row *row)
{
	struct num amount = weight(view, row).num;
	autofree char *frames = NULL;
	const char *blank;
	size_t size;
	FILE *line;

	if (amount.negative || !amount.bits)
		return;
	line = must(open_memstream(&frames, &size));
	put_keys(line, view->result, row);
	fclose(line);
	blank = strrchr(frames, ' ');
	/* A line that ends in two numbers would be read as a comparison of two weights. */
	if (blank && blank[1] && !blank[1 + strspn(blank + 1, "0123456789.")])
		fprintf(out, "%.*s\\x20%s", (int)(blank - frames), frames, blank + 1);
	else
		fputs(frames, out);
	fprintf(out, " %" PRIu64 "\n", amount.bits);
}

void folded_write(const struct page *page)
{
	for (const struct view *view = page->views; view < page->views + page->nr_views; view++) {
		if (!view->has_shares)
			warnx("no stacks are written for a table without a count or a known sum");
		for (size_t i = 0; view->has_shares && i < view->nr_lines; i++)
			if (!view->lines[i].subtotal)
				put_row(page->out, view, view->lines[i].row);
	}
}

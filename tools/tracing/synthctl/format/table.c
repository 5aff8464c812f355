// SPDX-License-Identifier: GPL-2.0
/* The table format, for people. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "format/format.h"
#include "util/text.h"
#include "util/util.h"
#include "view/grid.h"
#include "view/steps.h"
#include "view/summary.h"

#define BOLD	"\033[1m"
#define RED	"\033[31m"
#define GREEN	"\033[32m"
#define PLAIN	"\033[0m"

struct table {
	FILE *out;
	size_t width;	/* 0 unless it is a terminal */
	bool colour;
};

static void probe_terminal(struct table *table)
{
	const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
	struct winsize size;

	if (ioctl(fileno(table->out), TIOCGWINSZ, &size))
		return;
	table->width = size.ws_col;
	table->colour = !(no_colour && *no_colour) && !(term && !strcmp(term, "dumb"));
}

/* Frees @text, which is printable. */
static void put_line(const struct table *table, const char *style, char *text)
{
	if (style && table->colour)
		fprintf(table->out, "%s%s" PLAIN "\n", style, text);
	else
		fprintf(table->out, "%s\n", text);
	free(text);
}

static void put_remark(void *table, const char *label, const char *text, bool warning)
{
	autofree char *line = must_format("%s: %s", label, text);

	put_line(table, warning ? RED : NULL, text_printable(line));
}

/* A stack's outer frames go under its first, and may run on beneath the numbers. */
static void put_frames(const struct table *table, const struct cell *stack, size_t offset)
{
	autofree char *frames = must_copy(stack->text);
	char *rest = frames;

	for (strsep(&rest, "\n"); rest;) {
		autofree char *frame = text_escaped(strsep(&rest, "\n"));
		autofree char *printable = text_printable(frame);
		autofree char *line = must_format("%*s%s", (int)offset, "", printable);

		put_line(table, NULL, text_fitted(line, table->width ?: SIZE_MAX));
	}
}

static const char *line_style(const struct view *view, const struct line *line)
{
	struct cell change;

	if (view->result->kind != RESULT_DIFF || !view->order.nr)
		return line->subtotal ? BOLD : NULL;
	change = ref_cell(view->order.terms[0].ref, view->result, line->row);
	if (!(ref_column(view->order.terms[0].ref, view->result)->flags & COLUMN_CHANGE) ||
	    !change.num.bits)
		return NULL;
	return change.num.negative ? GREEN : RED;
}

static void put_rows(const struct table *table, const struct view *view)
{
	struct grid grid;

	grid_init(&grid, view, true);
	grid_fit(&grid, table->width);
	put_line(table, BOLD, grid_heading(&grid));
	for (const struct line *line = view->lines; line < view->lines + view->nr_lines; line++) {
		put_line(table, line_style(view, line), grid_line(&grid, line));
		for (size_t k = 0; k < grid.nr; k++) {
			const struct cell *key = grid_key(&grid, k, line);

			if (key && key->type == CELL_STACK)
				put_frames(table, key, grid_offset(&grid, k) + 2 * line->depth + 2);
		}
	}
	if (view->nr_kept > 1 && view->result->kind != RESULT_DIFF)
		put_line(table, BOLD, grid_line(&grid, NULL));
}

static void put_explanation(const struct table *table, const struct explanation *explanation)
{
	autofree char *steps = steps_text(explanation);

	fputc('\n', table->out);
	put_line(table, BOLD, steps_title(explanation));
	fputs(steps, table->out);
}

static void put_view(struct table *table, const struct view *view)
{
	autofree char *title = summary_title(view->result), *verdict = summary_verdict(view);

	if (verdict) {
		put_line(table, BOLD, text_printable(verdict));
		fputc('\n', table->out);
	}
	put_line(table, BOLD, text_printable(title));
	put_line(table, NULL, summary_extent(view));
	fputc('\n', table->out);
	if (view->nr_lines) {
		put_rows(table, view);
		fputc('\n', table->out);
	}
	if (view->range_key < 0 && view->dist.nr)
		put_line(table, NULL, chart_text(&view->dist, view->dist_flags, table->width));
	summary_remarks(view, put_remark, table);
	if (view->result->explanation)
		put_explanation(table, view->result->explanation);
}

void table_write(const struct page *page)
{
	struct table table = { .out = page->out };

	probe_terminal(&table);
	for (size_t i = 0; i < page->nr_views; i++) {
		if (i || page->continued)
			fputc('\n', page->out);
		put_view(&table, &page->views[i]);
	}
	if (page->doc && page->doc->error)
		put_remark(&table, "Last error", page->doc->error, true);
	if (page->doc && page->doc->last_command)
		put_remark(&table, "Last command", page->doc->last_command, false);
}

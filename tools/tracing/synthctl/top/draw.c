// SPDX-License-Identifier: GPL-2.0
/* The live view on the screen. It uses no colour, only bold and reverse. */
#include <curses.h>

#include "result/human.h"
#include "top/state.h"
#include "util/text.h"
#include "util/util.h"
#include "view/summary.h"

#define HEADING_ROW	3
#define MARGIN		2	/* for the sign of a group */

static void put_line(int row, attr_t style, const char *text)
{
	autofree char *printable = text_printable(text);
	autofree char *fitted = text_fitted(printable, COLS);

	attrset(style);
	mvhline(row, 0, ' ' | style, COLS);
	mvaddstr(row, 0, fitted);
	attrset(A_NORMAL);
}

/* Cuts up @text, and stops before the row @end. */
static void put_lines(int row, int end, char *text)
{
	while (text && *text && row < end)
		put_line(row++, A_NORMAL, strsep(&text, "\n"));
}

static void put_heading(const struct top *top)
{
	const struct grid *grid = &top->grid;
	autofree char *titles = grid_heading(grid);
	autofree char *line = must_format("%*s%s", MARGIN, "", titles);

	put_line(HEADING_ROW, A_BOLD, line);
	for (size_t i = 0; top->view.order.nr && i < grid->nr; i++)
		if (grid->columns[i].kind <= GRID_NESTED &&
		    ref_equal(grid->columns[i].ref, top->view.order.terms[0].ref))
			mvchgat(HEADING_ROW, MARGIN + grid_offset(grid, i), grid->columns[i].width,
				A_BOLD | A_UNDERLINE, 0, NULL);
}

static void put_status(const struct top *top)
{
	const struct term *first = &top->view.order.terms[0];
	autofree char *title = summary_verdict(&top->view) ?: summary_title(top->shown);
	autofree char *extent = summary_extent(&top->view);
	const char *filter = top->options.filter;
	autofree char *losses = human_losses(top->shown);
	autofree char *state = must_format("%s%s; by %s, %s", top->paused ? "PAUSED  " : "", extent,
					   ref_title(first->ref, top->shown),
					   first->descending ? "falling" : "rising");
	autofree char *limits = must_format("%s%s%s%s%s", losses ? "Lost: " : "", losses ?: "",
					    losses ? "  " : "", filter ? "Filter: " : "",
					    filter ?: "");

	put_line(0, A_BOLD, title);
	put_line(1, A_NORMAL, state);
	put_line(2, A_NORMAL, limits);
}

static void put_rows(struct top *top, int end)
{
	size_t room = end > HEADING_ROW + 1 ? end - HEADING_ROW - 1 : 1;

	if (top->scroll + room > top->nr_visible)
		top->scroll = top->nr_visible > room ? top->nr_visible - room : 0;
	if (top->scroll > top->cursor)
		top->scroll = top->cursor;
	if (top->scroll + room <= top->cursor)
		top->scroll = top->cursor - room + 1;
	for (size_t i = top->scroll; i < top->nr_visible && i < top->scroll + room; i++) {
		const struct line *line = top->visible[i];
		const char *sign = !line->subtotal ? "" : top_is_folded(top, line) ? "+" : "-";
		autofree char *cells = grid_line(&top->grid, line);
		autofree char *text = must_format("%-*s%s", MARGIN, sign, cells);

		put_line(HEADING_ROW + 1 + i - top->scroll,
			 (i == top->cursor ? A_REVERSE : 0) | (line->subtotal ? A_BOLD : 0), text);
	}
}

/* The row's tracked values, its distribution, and its keys uncut. */
static char *describe(const struct result *result, const struct row *row)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (const struct tracked *tracked = row->tracked; tracked; tracked = tracked->next) {
		autofree char *saved = human_tracked(result, tracked);

		if (*saved)
			fprintf(out, "%s%s\n", result->kind == RESULT_LATENCY ? "Worst: " : "",
				saved);
	}
	if (result->kind == RESULT_LATENCY) {
		autofree char *chart = chart_text(&row->dists[0], COLUMN_NS, COLS);

		fputs(chart, out);
	}
	for (size_t i = 0; i < result->nr_keys; i++) {
		autofree char *key = human_cell(&row->keys[i], &result->keys[i], "\n");

		if (row->keys[i].type == CELL_STACK ||
		    (row->keys[i].type && result->kind != RESULT_LATENCY))
			fprintf(out, "%s\n", key);
	}
	fclose(out);
	return text;
}

/* Takes at most two thirds of the screen, above the row @end. Returns where it starts. */
static int put_details(const struct top *top, int end)
{
	const struct row *row = top->visible[top->cursor]->row;
	autofree char *text = describe(top->shown, row), *key = human_key(top->shown, row->keys);
	int start = end - 1;

	for (const char *c = text; *c && start > HEADING_ROW + 3 && start > LINES / 3; c++)
		start -= *c == '\n';
	put_line(start, A_BOLD | A_UNDERLINE, key);
	put_lines(start + 1, end, text);
	return start - 1;
}

/* The longest open wait and the notes, a line each above the row @end. Returns the first. */
static int put_notes(const struct result *result, int end)
{
	const struct tracked *open = result_longest_open(result);

	for (size_t i = result->nr_notes; i-- && end > HEADING_ROW + 3;) {
		autofree char *line = must_format("Note: %s", result->notes[i]);

		put_line(--end, A_NORMAL, line);
	}
	if (open && end > HEADING_ROW + 3) {
		autofree char *text = human_open(open), *line = must_format("Open: %s", text);

		put_line(--end, A_NORMAL, line);
	}
	return end;
}

static void put_table(struct top *top)
{
	autofree char *cells = NULL, *total = NULL;
	int end = put_notes(top->shown, LINES - 1);

	if (!top->grid.nr) {
		grid_init(&top->grid, &top->view, true);
		top->grid.sums_up_stacks = true;
		grid_fit(&top->grid, COLS > MARGIN ? COLS - MARGIN : 1);
	}
	put_status(top);
	put_heading(top);
	if (top->details && top->nr_visible)
		end = put_details(top, end);
	cells = grid_line(&top->grid, NULL);
	total = must_format("%*s%s", MARGIN, "", cells);
	put_rows(top, --end);
	if (top->nr_visible + HEADING_ROW + 1 < (size_t)end)
		end = top->nr_visible + HEADING_ROW + 1;
	put_line(end, A_BOLD, total);
}

static void put_footer(const struct top *top)
{
	autofree char *prompt = must_format("Filter: %s_", top->input);

	if (top->message)
		put_line(LINES - 2, A_BOLD, top->message);
	if (top->editing)
		put_line(LINES - 1, A_NORMAL, prompt);
	else if (top->help)
		put_line(LINES - 1, A_REVERSE, " Press any key");
	else
		put_line(LINES - 1, A_REVERSE,
			 " q quit  ? help  < > sort  / filter  H nest  Enter details  p pause");
}

void top_draw(struct top *top)
{
	autofree char *help = must_copy(top_help);

	erase();
	if (top->help)
		put_lines(1, LINES - 1, help);
	else if (top->shown)
		put_table(top);
	else
		put_line(0, A_NORMAL, "Measuring...");
	put_footer(top);
	refresh();
}

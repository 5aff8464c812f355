// SPDX-License-Identifier: GPL-2.0
/* What each key does in the live view. */
#include <curses.h>

#include "top/state.h"
#include "util/error.h"
#include "util/util.h"

#define ESCAPE		27
#define CONTROL(c)	((c) & 0x1f)

const char top_help[] =
	"Up, Down, PgUp, PgDn, Home, End   select a row (also j, k, g, G)\n"
	"Enter, d    the selected row's distribution and details\n"
	"<, >        sort by the column to the left or right (also s)\n"
	"r           reverse the order\n"
	"/           filter rows, as in: comm ~ \"kw*\" && p99 > 2ms\n"
	"H           nest the rows by key, or not\n"
	"Left, Right fold or unfold the selected group\n"
	"C, E        fold or unfold all groups\n"
	"p, Space    pause the display; measuring goes on\n"
	"z           start again from zero\n"
	"?, h        this help\n"
	"q           quit\n";

static void sort_by(struct top *top, struct column_ref ref, bool descending)
{
	free(top->sort);
	top->sort = must_format("%s.%s", ref_column(ref, top->shown)->name,
				descending ? "descending" : "ascending");
	top->options.sort = top->sort;
}

/* Goes round the columns that are on the screen. */
static void sort_by_next(struct top *top, int step)
{
	struct column_ref refs[GRID_MAX_COLUMNS];
	size_t nr = 0, at = 0;

	for (size_t i = 0; i < top->grid.nr; i++) {
		if (top->grid.columns[i].kind > GRID_NESTED)
			continue;
		refs[nr] = top->grid.columns[i].ref;
		if (ref_equal(refs[nr], top->view.order.terms[0].ref))
			at = nr;
		nr++;
	}
	if (!nr)
		return;
	at = (at + nr + step) % nr;
	sort_by(top, refs[at], refs[at].kind != REF_KEY);
}

/* On a row that is no group, folding goes up to its group. */
static void fold_selected(struct top *top, bool folded)
{
	const struct line *line = top->nr_visible ? top->visible[top->cursor] : NULL;

	if (!line)
		return;
	if (folded && line->depth && (!line->subtotal || top_is_folded(top, line)))
		while (top->visible[top->cursor]->depth >= line->depth)
			top_move(top, -1);
	top_fold(top, top->visible[top->cursor], folded);
}

static void fold_all(struct top *top, bool folded)
{
	for (size_t i = 0; i < top->view.nr_lines; i++)
		top_fold(top, &top->view.lines[i], folded);
}

static void start_from_zero(struct top *top)
{
	struct result *empty = result_new_like(top->total);

	result_free(top->total);
	top->total = empty;
	top_renew(top);
}

/* A filter that is wrong stays in the prompt, and the one before stays in force. */
static void apply_filter(struct top *top)
{
	char *filter = *skip_blanks(top->input) ? must_copy(top->input) : NULL;
	const char *before = top->options.filter;

	top->options.filter = filter;
	if (top_arrange(top)) {
		top->options.filter = before;
		top->message = must_copy(skip_prefix(last_error(), "--filter: ") ?: last_error());
		free(filter);
		return;
	}
	free(top->filter);
	top->filter = filter;
	top->editing = false;
}

static void edit(struct top *top, int key)
{
	size_t length = strlen(top->input);

	if (key == '\n' || key == KEY_ENTER) {
		apply_filter(top);
	} else if (key == ESCAPE) {
		top->editing = false;
	} else if (key == CONTROL('u')) {
		*top->input = '\0';
	} else if (key == KEY_BACKSPACE || key == 0x7f || key == '\b') {
		while (length && (top->input[--length] & 0xc0) == 0x80)
			;
		top->input[length] = '\0';
	} else if (key >= ' ' && key <= 0xff && length + 1 < sizeof(top->input)) {
		top->input[length] = key;
		top->input[length + 1] = '\0';
	}
}

static long distance(const struct top *top, int key)
{
	const struct {
		int key;
		int letter;
		long lines;
	} moves[] = {
		{ KEY_UP, 'k', -1 },
		{ KEY_DOWN, 'j', 1 },
		{ KEY_PPAGE, CONTROL('b'), -LINES / 2 },
		{ KEY_NPAGE, CONTROL('f'), LINES / 2 },
		{ KEY_HOME, 'g', -(long)top->nr_visible },
		{ KEY_END, 'G', top->nr_visible },
	};

	for (size_t i = 0; i < countof(moves); i++)
		if (key == moves[i].key || key == moves[i].letter)
			return moves[i].lines;
	return 0;
}

/* Returns false if @key does not change which lines there are, or their order. */
static bool rearrange(struct top *top, int key)
{
	const struct term *first = &top->view.order.terms[0];

	if (key == '<' || key == '>' || key == 's')
		sort_by_next(top, key == '<' ? -1 : 1);
	else if (key == 'r' && top->view.order.nr)
		sort_by(top, first->ref, !first->descending);
	else if (key == 'H')
		top->options.hierarchy = !top->options.hierarchy;
	else if (key == KEY_LEFT || key == KEY_RIGHT)
		fold_selected(top, key == KEY_LEFT);
	else if (key == 'C' || key == 'E')
		fold_all(top, key == 'C');
	else
		return false;
	return true;
}

static void command(struct top *top, int key)
{
	if (key == '\n' || key == KEY_ENTER || key == 'd' || key == ESCAPE) {
		top->details = key != ESCAPE && !top->details;
	} else if (key == '/') {
		top->editing = true;
		snprintf(top->input, sizeof(top->input), "%s", top->options.filter ?: "");
	} else if (key == 'p' || key == ' ') {
		top->paused = !top->paused;
		top_renew(top);
	} else if (key == 'z') {
		start_from_zero(top);
	} else if (key == '?' || key == 'h') {
		top->help = true;
	} else if (rearrange(top, key)) {
		top_arrange(top);
	}
	top_move(top, distance(top, key));
}

/* Returns false to quit. */
bool top_key(struct top *top, int key)
{
	if (key == KEY_RESIZE) {
		top->grid.nr = 0;
		return true;
	}
	free(top->message);
	top->message = NULL;
	if (top->editing)
		edit(top, key);
	else if (top->help)
		top->help = false;
	else if (key == 'q')
		return false;
	else if (top->shown)
		command(top, key);
	return true;
}

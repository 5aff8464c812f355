// SPDX-License-Identifier: GPL-2.0
/* Which columns people see, and the text in them. */
#include <math.h>

#include "result/human.h"
#include "result/idle.h"
#include "result/sleep_stack.h"
#include "result/states.h"
#include "util/text.h"
#include "util/util.h"
#include "view/grid.h"

#define BAR_WIDTH	24
#define SUMMARY_FRAMES	3

static void add(struct grid *grid, struct grid_column column)
{
	grid->columns[grid->nr++] = column;
}

static bool is_text(const struct view *view, size_t key)
{
	for (size_t i = 0; i < view->nr_lines; i++)
		if (view->lines[i].row->keys[key].text)
			return true;
	return false;
}

static enum spare spare(const struct view *view, size_t value)
{
	static const enum spare latency[] = {
		[LATENCY_MIN] = SPARE_RELUCTANTLY,
		[LATENCY_P50] = SPARE_RELUCTANTLY,
		[LATENCY_P90] = SPARE_FIRST,
		[LATENCY_P999] = SPARE_SOON,
		[LATENCY_AVG] = SPARE_FIRST,
		[LATENCY_TOTAL] = SPARE_LATE,
	};
	const char *name = view->result->values[value].name;

	if (view->order.nr &&
	    ref_equal(view->order.terms[0].ref, (struct column_ref){ REF_VALUE, value }))
		return SPARE_NEVER;
	if (value == LATENCY_TOTAL && result_has_idle(view->result))
		return SPARE_NEVER;
	if (view->result->kind == RESULT_LATENCY && value > LATENCY_TOTAL)
		return strstr(name, ".max") ? SPARE_RELUCTANTLY : SPARE_LATE;
	if (view->result->kind != RESULT_DIFF)
		return view->result->kind == RESULT_LATENCY ? latency[value] : SPARE_NEVER;
	if (strstr(name, ".before"))
		return SPARE_FIRST;
	return strstr(name, ".after") ? SPARE_SOON : SPARE_RELUCTANTLY;
}

static void add_share(struct grid *grid, enum spare spare)
{
	const struct view *view = grid->view;

	if (view->has_shares && view->result->nr_keys)
		add(grid, (struct grid_column){ GRID_SHARE, view->weight, .spare = spare });
}

static void add_number(struct grid *grid, struct column_ref ref)
{
	const struct view *view = grid->view;

	add(grid, (struct grid_column){
		.ref = ref,
		.left = ref_column(ref, view->result)->stat == STAT_GRAPH,
		.spare = ref.kind == REF_VALUE ? spare(view, ref.index) : SPARE_NEVER,
	});
	if (ref_equal(ref, view->weight))
		add_share(grid, view->nested ? SPARE_RELUCTANTLY : SPARE_SOON);
}

/* The sum of a latency's further field is there for its mean, unless rows are sorted by it. */
static bool is_shown(const struct view *view, size_t value)
{
	const struct column *column = &view->result->values[value];

	if (result_has_states(view->result) && value < LATENCY_TOTAL)
		return value == LATENCY_P99 || value == LATENCY_MAX ||
		       spare(view, value) == SPARE_NEVER;
	return view->result->kind != RESULT_LATENCY || value <= LATENCY_TOTAL ||
	       column->stat != STAT_SUM || spare(view, value) == SPARE_NEVER ||
	       result_find_stat(view->result, column->field, STAT_AVG) < 0;
}

/* With @bars, rows that are the ranges of a distribution get a bar. */
void grid_init(struct grid *grid, const struct view *view, bool bars)
{
	const struct result *result = view->result;

	*grid = (struct grid){ .view = view };
	if (view->nested)
		add(grid, (struct grid_column){ GRID_NESTED, { REF_KEY, 0 }, .left = true });
	for (size_t i = 0; !view->nested && i < result->nr_keys; i++)
		add(grid, (struct grid_column){ .ref = { REF_KEY, i }, .left = is_text(view, i) });
	if (!result->no_counts)
		add_number(grid, (struct column_ref){ REF_COUNT, 0 });
	for (size_t i = 0; i < result->nr_values; i++)
		if (is_shown(view, i))
			add_number(grid, (struct column_ref){ REF_VALUE, i });
	/* Busy time has no column of its own, so only its share shows the order. */
	if (view->weight.kind == REF_BUSY)
		add_share(grid, SPARE_NEVER);
	if (bars && view->has_shares && view->range_key >= 0) {
		add(grid, (struct grid_column){
			GRID_BAR, view->weight, .left = true, .spare = SPARE_FIRST,
		});
		for (size_t i = 0; i < view->nr_lines; i++)
			grid->top_share = fmax(grid->top_share,
					       view_share(view, view->lines[i].row));
	}
	if (result->kind != RESULT_LATENCY && view->total->tracked)
		add(grid, (struct grid_column){ GRID_TRACKED, view->weight, .left = true });
}

char *grid_title(const struct grid *grid, size_t column)
{
	autofree char *names = NULL;
	const struct result *result = grid->view->result;

	switch (grid->columns[column].kind) {
	case GRID_CELL:
		return text_escaped(ref_title(grid->columns[column].ref, result));
	case GRID_NESTED:
		names = result_key_names(result, " / ");
		return text_escaped(names);
	case GRID_SHARE:
		return must_copy("share");
	case GRID_TRACKED:
		return must_copy("tracked");
	default:
		return must_copy("");
	}
}

/* The key that @column shows of @line, or NULL. */
const struct cell *grid_key(const struct grid *grid, size_t column, const struct line *line)
{
	const struct grid_column *about = &grid->columns[column];

	if (about->ref.kind != REF_KEY)
		return NULL;
	return &line->row->keys[about->kind == GRID_NESTED ? line->depth : about->ref.index];
}

/* "ep_poll < do_epoll_wait < __x64_sys_epoll_wait". Every sleep has the same innermost frames. */
static char *stack_summary(const char *frames)
{
	autofree char *copy = must_copy(stack_past_scheduler(frames));
	char *text, *rest = copy;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (int nr = 0; rest && nr < SUMMARY_FRAMES; nr++) {
		char *frame = strsep(&rest, "\n"), *offset = strstr(frame, "+0x");
		autofree char *name = NULL;

		if (offset)
			*offset = '\0';
		name = text_escaped(frame);
		fprintf(out, "%s%s", nr ? " < " : "", name);
	}
	fclose(out);
	return text;
}

/* Of a stack, only the innermost frame or a summary. */
static char *key_text(const struct grid *grid, size_t column, const struct line *line)
{
	const struct cell *key = grid_key(grid, column, line);
	const struct column *about = &grid->view->result->keys[key - line->row->keys];
	autofree char *text = key->type == CELL_STACK && grid->sums_up_stacks ?
			      stack_summary(key->text) : human_cell(key, about, "\n");

	if (line->row->is_other && column)
		return must_copy("");
	return must_format("%*s%.*s", 2 * line->depth, "", (int)strcspn(text, "\n"), text);
}

static char *tracked_text(const struct result *result, const struct tracked *tracked)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (; tracked; tracked = tracked->next) {
		autofree char *one = human_tracked(result, tracked);

		fprintf(out, "%s%s", one, tracked->next ? "; " : "");
	}
	fclose(out);
	return text;
}

char *grid_text(const struct grid *grid, size_t column, const struct line *line)
{
	const struct grid_column *about = &grid->columns[column];
	const struct view *view = grid->view;
	const struct row *row = line ? line->row : view->total;
	struct cell cell;

	if (about->ref.kind == REF_KEY)
		return line ? key_text(grid, column, line) : must_copy(column ? "" : "total");
	if (about->ref.kind == REF_BUSY && row_is_idle(view->result, row))
		return must_copy(VALUE_IDLE);
	if (about->kind == GRID_SHARE)
		return must_format("%.2f%%", view_share(view, row));
	if (about->kind == GRID_BAR)
		return human_bar(line ? view_share(view, row) : 0, grid->top_share, BAR_WIDTH);
	if (about->kind == GRID_TRACKED)
		return tracked_text(view->result, line && !line->subtotal ? row->tracked : NULL);
	cell = ref_cell(about->ref, view->result, row);
	return human_cell(&cell, ref_column(about->ref, view->result), "");
}

// SPDX-License-Identifier: GPL-2.0
/* Which lines the live view has, and which is selected. */
#include "top/state.h"
#include "util/util.h"

bool top_is_folded(const struct top *top, const struct line *line)
{
	const struct row *fold = line->subtotal ? result_find(top->folds, line->row->keys) : NULL;

	return fold && fold->count;
}

/* Takes effect with the next top_arrange(). */
void top_fold(struct top *top, const struct line *line, bool folded)
{
	if (line->subtotal)
		result_row(top->folds, line->row->keys)->count = folded;
}

static bool is_marked(const struct top *top, const struct line *line)
{
	for (size_t i = 0; i < top->shown->nr_keys; i++)
		if (cell_compare(&top->mark[i], &line->row->keys[i]))
			return false;
	return true;
}

/* Moves the cursor by @lines, as far as there are any. */
void top_move(struct top *top, long lines)
{
	long place = (long)top->cursor + lines, last = (long)top->nr_visible - 1;

	place = place > last ? last : place;
	top->cursor = place < 0 ? 0 : place;
	for (size_t i = 0; top->nr_visible && i < top->shown->nr_keys; i++)
		cell_set(&top->mark[i], top->cursor || top->details ?
				       top->visible[top->cursor]->row->keys[i] : (struct cell){});
}

static void list_visible(struct top *top)
{
	const struct line *folded = NULL;

	free(top->visible);
	top->visible = must_zalloc(top->view.nr_lines, sizeof(*top->visible));
	top->nr_visible = 0;
	for (size_t i = 0; i < top->view.nr_lines; i++) {
		const struct line *line = &top->view.lines[i];

		if (folded && line->depth > folded->depth)
			continue;
		folded = top_is_folded(top, line) ? line : NULL;
		if (is_marked(top, line))
			top->cursor = top->nr_visible;
		top->visible[top->nr_visible++] = line;
	}
	top_move(top, 0);
}

/* Applies the options to what is shown. After a failure the lines are as they were. */
int top_arrange(struct top *top)
{
	struct view view;

	if (view_build(&view, top->shown, &top->options))
		return -1;
	view_clear(&top->view);
	top->view = view;
	top->grid.nr = 0;
	list_visible(top);
	return 0;
}

/* Shows the total as it is now. */
int top_renew(struct top *top)
{
	top->nr_visible = 0;
	view_clear(&top->view);
	result_free(top->shown);
	top->shown = result_copy(top->total);
	return top_arrange(top);
}

int top_add(struct top *top, const struct result *interval)
{
	if (!top->total) {
		top->total = result_new_like(interval);
		top->folds = result_new_like(interval);
	}
	result_merge(top->total, interval);
	return top->paused ? 0 : top_renew(top);
}

void top_clear(struct top *top)
{
	view_clear(&top->view);
	for (size_t i = 0; i < RESULT_MAX_KEYS; i++)
		cell_clear(&top->mark[i]);
	result_free(top->total);
	result_free(top->shown);
	result_free(top->folds);
	free(top->visible);
	free(top->sort);
	free(top->filter);
	free(top->message);
}

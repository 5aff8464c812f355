/* SPDX-License-Identifier: GPL-2.0 */
/* The live view's state. top.c runs it, keys.c changes it and draw.c shows it. */
#ifndef TOP_STATE_H
#define TOP_STATE_H

#include "view/grid.h"

#define TOP_FILTER_SIZE 256

/**
 * struct top - the live view
 * @options: as the keys have changed them
 * @sort: the memory of @options.sort, once a key has set it
 * @filter: likewise of @options.filter
 * @total: all intervals since the start or the last reset
 * @shown: a copy of @total, which stands still during a pause; NULL at first
 * @view: of @shown
 * @grid: of @view
 * @visible: the lines of @view that no fold hides
 * @nr_visible: how many
 * @folds: a row for each subtotal that was toggled; its count is 1 while it is folded
 * @cursor: index in @visible
 * @mark: the key under the cursor, so that the cursor follows its row; empty at the top
 * @scroll: index in @visible of the first line on the screen
 * @paused: @shown is not renewed
 * @details: the row under the cursor is shown in full
 * @help: the keys are shown
 * @editing: keys go to @input
 * @input: the filter as it is typed
 * @message: why the last key did nothing, or NULL
 */
struct top {
	struct report_options options;
	char *sort;
	char *filter;
	struct result *total;
	struct result *shown;
	struct view view;
	struct grid grid;
	const struct line **visible;
	size_t nr_visible;
	struct result *folds;
	size_t cursor;
	struct cell mark[RESULT_MAX_KEYS];
	size_t scroll;
	bool paused;
	bool details;
	bool help;
	bool editing;
	char input[TOP_FILTER_SIZE];
	char *message;
};

/* state.c */
int top_add(struct top *top, const struct result *interval);
int top_renew(struct top *top);
int top_arrange(struct top *top);
bool top_is_folded(const struct top *top, const struct line *line);
void top_fold(struct top *top, const struct line *line, bool folded);
void top_move(struct top *top, long lines);
void top_clear(struct top *top);

/* keys.c */
extern const char top_help[];

bool top_key(struct top *top, int key);

/* draw.c */
void top_draw(struct top *top);

#endif /* TOP_STATE_H */

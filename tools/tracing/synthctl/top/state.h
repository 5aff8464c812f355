/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of the live view. top.c runs the main loop, keys.c changes the state when a
 * key is pressed, and draw.c puts it on the screen.
 */
#ifndef TOP_STATE_H
#define TOP_STATE_H

#include "view/grid.h"

#define TOP_FILTER_SIZE 256

/**
 * struct top - the state of the live view
 * @options: the report's options, as the user's keys have changed them
 * @sort: the memory of @options.sort, once a key has set that
 * @filter: the memory of @options.filter, once the user has typed one
 * @total: the sum of all intervals since the start or the last reset
 * @shown: the copy of @total that is on the screen. It stays the same during a pause,
 *	and is NULL until the first interval.
 * @view: the view of @shown
 * @grid: the grid of @view
 * @visible: the lines of @view that are not inside a folded group
 * @nr_visible: the number of @visible
 * @folds: has a row for each group that the user has folded or unfolded. The row's count
 *	is 1 while the group is folded.
 * @cursor: the index in @visible of the selected line
 * @mark: the key of the selected row, so that the cursor can follow that row when the
 *	order changes. It is empty while the cursor is on the first line.
 * @scroll: the index in @visible of the first line on the screen
 * @paused: @shown is not being renewed
 * @details: the selected row is shown in full
 * @help: the list of keys is shown
 * @editing: the user is typing a filter, so keys go to @input
 * @input: the filter that is being typed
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

/* state.c keeps the members above in step with each other. */
int top_add(struct top *top, const struct result *interval);
int top_renew(struct top *top);
int top_arrange(struct top *top);
bool top_is_folded(const struct top *top, const struct line *line);
void top_fold(struct top *top, const struct line *line, bool folded);
void top_move(struct top *top, long lines);
void top_clear(struct top *top);

/* keys.c has the list of keys, and acts on each that is pressed. */
extern const char top_help[];

bool top_key(struct top *top, int key);

/* draw.c paints the whole screen. */
void top_draw(struct top *top);

#endif /* TOP_STATE_H */

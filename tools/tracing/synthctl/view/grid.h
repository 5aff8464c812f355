/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A grid is the set of columns that people see of a view, with their widths. The table,
 * the live view and the HTML page all use it. It keeps no text: each line is made when
 * it is needed.
 */
#ifndef VIEW_GRID_H
#define VIEW_GRID_H

#include "view/view.h"

#define GRID_MAX_COLUMNS (RESULT_MAX_KEYS + RESULT_MAX_VALUES + 4)

/* How readily a column is left out when the terminal is too narrow. */
enum spare {
	SPARE_NEVER,
	SPARE_RELUCTANTLY,	/* It goes only after all text has been cut short. */
	SPARE_LATE,
	SPARE_SOON,
	SPARE_FIRST,
};

/**
 * struct grid_column - one column of a grid
 * @kind: what it shows: one cell of each row, all the keys of a hierarchy, the row's
 *	share as a number or as a bar, or the values that handlers tracked
 * @ref: the column of the result that sorting by this one uses
 * @width: its width in terminal columns
 * @left: it holds text, which is aligned to the left and may be cut short
 * @fixed: the user chose @width
 * @spare: when space is short, the columns with the greatest value here are left out
 *	first
 */
struct grid_column {
	enum { GRID_CELL, GRID_NESTED, GRID_SHARE, GRID_BAR, GRID_TRACKED } kind;
	struct column_ref ref;
	size_t width;
	bool left;
	bool fixed;
	enum spare spare;
};

struct grid {
	const struct view *view;
	struct grid_column columns[GRID_MAX_COLUMNS];
	size_t nr;
	double top_share;	/* A row with this share gets a bar of full width. */
	bool sums_up_stacks;	/* The further frames of a stack do not follow its line. */
};

/* grid.c gives the text in the columns. A NULL @line stands for the total. */
void grid_init(struct grid *grid, const struct view *view, bool bars);
char *grid_title(const struct grid *grid, size_t column);
char *grid_text(const struct grid *grid, size_t column, const struct line *line);
const struct cell *grid_key(const struct grid *grid, size_t column, const struct line *line);

/* grid_fit.c fits the columns to a terminal's width, and makes whole lines of text. */
int grid_parse_widths(size_t widths[GRID_MAX_COLUMNS], const char *text);
void grid_fit(struct grid *grid, size_t width);
size_t grid_offset(const struct grid *grid, size_t column);
char *grid_heading(const struct grid *grid);
char *grid_line(const struct grid *grid, const struct line *line);

#endif /* VIEW_GRID_H */

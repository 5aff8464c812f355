/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The columns of a view and their widths, shared by the table, the live view
 * and the HTML page. No text is kept, so a line can be made when it is needed.
 */
#ifndef VIEW_GRID_H
#define VIEW_GRID_H

#include "view/view.h"

#define GRID_MAX_COLUMNS (RESULT_MAX_KEYS + RESULT_MAX_VALUES + 4)

enum spare {
	SPARE_NEVER,
	SPARE_RELUCTANTLY,	/* only once all text has been cut short */
	SPARE_LATE,
	SPARE_SOON,
	SPARE_FIRST,
};

/**
 * struct grid_column - one column
 * @kind: a cell, all keys nested, the share, the share as a bar, or tracked values
 * @ref: what sorting by this column sorts by
 * @width: in terminal columns
 * @left: aligned like text, and may be cut
 * @fixed: the user chose @width
 * @spare: when space is short, those with the greatest go first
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
	double top_share;	/* fills a bar */
};

/* grid.c: what is in the columns. A NULL line is the total. */
void grid_init(struct grid *grid, const struct view *view, bool bars);
char *grid_title(const struct grid *grid, size_t column);
char *grid_text(const struct grid *grid, size_t column, const struct line *line);
const struct cell *grid_key(const struct grid *grid, size_t column, const struct line *line);

/* grid_fit.c: lines of text for a terminal */
int grid_parse_widths(size_t widths[GRID_MAX_COLUMNS], const char *text);
void grid_fit(struct grid *grid, size_t width);
size_t grid_offset(const struct grid *grid, size_t column);
char *grid_heading(const struct grid *grid);
char *grid_line(const struct grid *grid, const struct line *line);

#endif /* VIEW_GRID_H */

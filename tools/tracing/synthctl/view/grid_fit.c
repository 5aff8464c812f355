// SPDX-License-Identifier: GPL-2.0
/* Column widths that fit a terminal, and lines padded to them. A number is never cut. */
#include "util/error.h"
#include "util/text.h"
#include "util/util.h"
#include "view/grid.h"

#define GAP		2
#define MAX_WIDTH	1000
/* Text is cut to the first of these before any column is given up, and never below the second. */
#define ROOMY_TEXT	24
#define TIGHT_TEXT	8

int grid_parse_widths(size_t widths[GRID_MAX_COLUMNS], const char *text)
{
	const char *at = text;
	struct num n;

	memset(widths, 0, GRID_MAX_COLUMNS * sizeof(*widths));
	for (size_t i = 0; i < GRID_MAX_COLUMNS; i++) {
		at = num_parse(skip_blanks(at), 10, &n);
		if (!at || n.bits > MAX_WIDTH)
			break;
		widths[i] = n.bits;
		at = skip_blanks(at);
		if (!*at)
			return 0;
		if (*at++ != ',')
			break;
	}
	return fail("-w: '%s' is not a list of widths up to %d, such as 20,0,8", text, MAX_WIDTH);
}

/* A comparison's titles take two lines, split at their last dot; other titles only the second. */
static char *title_part(const struct grid *grid, size_t column, bool upper)
{
	char *title = grid_title(grid, column), *dot = strrchr(title, '.');
	bool split = dot && grid->view->result->kind == RESULT_DIFF &&
		     grid->columns[column].ref.kind == REF_VALUE;

	if (upper)
		*(split ? dot : title) = '\0';
	else if (split)
		memmove(title, dot + 1, strlen(dot));
	return title;
}

/* Frees @text. */
static void widen(struct grid_column *column, char *text)
{
	autofree char *printable = text_printable(text);
	size_t width = text_width(printable);

	if (width > column->width)
		column->width = width < MAX_WIDTH ? width : MAX_WIDTH;
	free(text);
}

static void measure(struct grid *grid)
{
	size_t chosen[GRID_MAX_COLUMNS] = {};

	if (grid->view->options->widths)
		grid_parse_widths(chosen, grid->view->options->widths);
	for (size_t i = 0; i < grid->view->nr_lines; i++)
		for (size_t k = 0; k < grid->nr; k++)
			widen(&grid->columns[k], grid_text(grid, k, &grid->view->lines[i]));
	for (size_t k = 0; k < grid->nr; k++) {
		struct grid_column *column = &grid->columns[k];

		widen(column, grid_text(grid, k, NULL));
		column->fixed = chosen[k];
		if (!column->fixed) {
			widen(column, title_part(grid, k, true));
			widen(column, title_part(grid, k, false));
		} else if (column->left || chosen[k] > column->width) {
			column->width = chosen[k];
		}
	}
}

/* Where @column starts. */
size_t grid_offset(const struct grid *grid, size_t column)
{
	size_t offset = 0;

	while (column--)
		offset += grid->columns[column].width + GAP;
	return offset;
}

/* How wide the grid would be with its text cut to @limit. */
static size_t width_within(const struct grid *grid, size_t limit)
{
	size_t width = 0;

	for (size_t k = 0; k < grid->nr; k++) {
		const struct grid_column *column = &grid->columns[k];
		bool cut = column->left && !column->fixed && column->width > limit;

		width += (cut ? limit : column->width) + (k ? GAP : 0);
	}
	return width;
}

static bool drop_spare(struct grid *grid, enum spare least)
{
	struct grid_column *victim = NULL, *end = grid->columns + grid->nr;

	for (struct grid_column *column = grid->columns; column < end; column++)
		if (!column->fixed && column->spare >= (victim ? victim->spare : least))
			victim = column;
	if (!victim)
		return false;
	memmove(victim, victim + 1, (end - victim - 1) * sizeof(*victim));
	grid->nr--;
	return true;
}

/* Chooses the widths, for a terminal of @width columns or, with 0, for a file. */
void grid_fit(struct grid *grid, size_t width)
{
	size_t limit = MAX_WIDTH;

	measure(grid);
	if (!width)
		return;
	while (width_within(grid, ROOMY_TEXT) > width && drop_spare(grid, SPARE_LATE))
		;
	while (width_within(grid, TIGHT_TEXT) > width && drop_spare(grid, SPARE_RELUCTANTLY))
		;
	while (limit > TIGHT_TEXT && width_within(grid, limit) > width)
		limit--;
	for (size_t k = 0; k < grid->nr; k++) {
		struct grid_column *column = &grid->columns[k];

		if (column->left && !column->fixed && column->width > limit)
			column->width = limit;
	}
}

/* Frees @text. */
static void put_cell(FILE *out, const struct grid *grid, size_t k, char *text)
{
	const struct grid_column *column = &grid->columns[k];
	autofree char *printable = text_printable(text);
	autofree char *fitted = text_fitted(printable, column->width);
	int padding = column->width - text_width(fitted);

	fprintf(out, "%*s%s%*s", (k ? GAP : 0) + (column->left ? 0 : padding), "", fitted,
		column->left ? padding : 0, "");
	free(text);
}

/* One line or, for a comparison, two; with no newline at the end. */
char *grid_heading(const struct grid *grid)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	if (grid->view->result->kind == RESULT_DIFF) {
		for (size_t k = 0; k < grid->nr; k++)
			put_cell(out, grid, k, title_part(grid, k, true));
		fputc('\n', out);
	}
	for (size_t k = 0; k < grid->nr; k++)
		put_cell(out, grid, k, title_part(grid, k, false));
	fclose(out);
	trim_end(text);
	return text;
}

char *grid_line(const struct grid *grid, const struct line *line)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t k = 0; k < grid->nr; k++)
		put_cell(out, grid, k, grid_text(grid, k, line));
	fclose(out);
	trim_end(text);
	return text;
}

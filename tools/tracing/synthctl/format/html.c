// SPDX-License-Identifier: GPL-2.0
/*
 * The HTML format: one file that loads nothing. Other people's text only ever
 * goes into elements, escaped; the script is constant and only moves them.
 */
#include "format/html.h"
#include "result/human.h"
#include "result/states.h"
#include "util/text.h"
#include "util/util.h"
#include "view/grid.h"
#include "view/summary.h"

/* A browser slows to a crawl on tables much longer than this, or with more text in their keys. */
#define MAX_LINES	10000
#define MAX_KEY_BYTES	(2 << 20)

#define EMBED(name, path)						\
	__asm__(".pushsection .rodata\n" #name ": .incbin \"" path	\
		"\"\n.byte 0\n.popsection")

EMBED(page_style, "format/page.css");
EMBED(page_script, "format/page.js");
extern const char page_style[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

static void put_remark(void *out, const char *label, const char *text, bool warning)
{
	fprintf(out, "<p%s><b>%s:</b> ", warning ? " class=\"warning\"" : "", label);
	html_put_text(out, text);
	fputs("</p>\n", out);
}

static void put_tiles(FILE *out, const struct view *view)
{
	static const size_t shown[] = { LATENCY_MIN, LATENCY_P50, LATENCY_P90, LATENCY_P99,
					LATENCY_P999, LATENCY_MAX };

	fputs("<dl>", out);
	for (size_t i = 0; i < countof(shown); i++) {
		struct column_ref ref = { REF_VALUE, shown[i] };
		const struct column *column = ref_column(ref, view->result);
		struct cell value = row_value(view->result, view->total, shown[i]);

		fprintf(out, "<div><dt>%s</dt>", ref_title(ref, view->result));
		html_put_element(out, "<dd>", human_cell(&value, column, ""), "</dd></div>");
	}
	fputs("</dl>\n", out);
}

static void put_heading(FILE *out, const struct grid *grid)
{
	const struct order *order = &grid->view->order;

	fputs("<thead><tr>", out);
	for (size_t k = 0; k < grid->nr; k++) {
		const struct grid_column *column = &grid->columns[k];

		fprintf(out, "<th%s", column->left ? " class=\"text\"" : "");
		if (order->nr && column->kind <= GRID_NESTED &&
		    ref_equal(column->ref, order->terms[0].ref))
			fprintf(out, " aria-sort=\"%s\"",
				order->terms[0].descending ? "descending" : "ascending");
		html_put_element(out, "><button>", grid_title(grid, k), "</button></th>");
	}
	fputs("</tr></thead>\n", out);
}

/* data-n is the exact number that the script sorts by. */
static void put_cell(FILE *out, const struct grid *grid, size_t k, const struct line *line)
{
	const struct grid_column *column = &grid->columns[k];
	const struct cell *key = grid_key(grid, k, line);
	struct cell cell = key ? *key : ref_cell(column->ref, grid->view->result, line->row);
	char digits[NUM_TEXT_SIZE];

	fputs(column->left ? "<td class=\"text\"" : "<td", out);
	if (column->kind != GRID_TRACKED && cell.type && cell.type <= CELL_RANGE && !cell.text)
		fprintf(out, " data-n=\"%s\"", num_text(cell.num, digits));
	if (column->kind == GRID_SHARE)
		fprintf(out, " style=\"--share: %.1f%%\"", view_share(grid->view, line->row));
	if (cell.type == CELL_STACK) {
		html_put_element(out, "><details><summary>", grid_text(grid, k, line), "");
		html_put_element(out, "</summary>", human_cell(key, &(struct column){}, "\n"),
				 "</details></td>");
	} else {
		html_put_element(out, ">", grid_text(grid, k, line), "</td>");
	}
}

static size_t lines_that_fit(const struct view *view)
{
	size_t nr = 0;

	for (size_t bytes = 0; nr < view->nr_lines && nr < MAX_LINES && bytes < MAX_KEY_BYTES; nr++)
		for (size_t i = 0; i < view->result->nr_keys; i++)
			bytes += strlen(view->lines[nr].row->keys[i].text ?: "");
	return nr;
}

static void put_table(FILE *out, const struct view *view)
{
	size_t nr = lines_that_fit(view);
	struct grid grid;

	grid_init(&grid, view, false);
	grid.sums_up_stacks = true;
	fputs("<div class=\"scroll\"><table>\n", out);
	put_heading(out, &grid);
	fputs("<tbody>\n", out);
	for (const struct line *line = view->lines; line < view->lines + nr; line++) {
		fprintf(out, "<tr data-depth=\"%u\"%s>", line->depth,
			line->subtotal ? " class=\"group\"" : "");
		for (size_t k = 0; k < grid.nr; k++)
			put_cell(out, &grid, k, line);
		fputs("</tr>\n", out);
	}
	fputs("</tbody>\n<tfoot><tr>", out);
	for (size_t k = 0; view->result->kind != RESULT_DIFF && k < grid.nr; k++)
		html_put_element(out, grid.columns[k].left ? "<td class=\"text\">" : "<td>",
				 grid_text(&grid, k, NULL), "</td>");
	fputs("</tr></tfoot>\n</table></div>\n", out);
	if (nr < view->nr_lines)
		fprintf(out, "<p class=\"warning\">Only the first %zu of %zu rows are here.</p>\n",
			nr, view->nr_lines);
}

static void put_section(const struct page *page, const struct view *view)
{
	char *verdict = summary_verdict(view);
	FILE *out = page->out;

	html_put_element(out, "<section>\n<h1>", summary_title(view->result), "</h1>\n");
	html_put_element(out, "<p class=\"extent\">", summary_extent(view), "</p>\n");
	if (verdict)
		html_put_element(out, "<p class=\"verdict\">", verdict, "</p>\n");
	if (view->result->kind == RESULT_LATENCY && !result_has_states(view->result))
		put_tiles(out, view);
	summary_remarks(view, put_remark, out);
	fputs("<div class=\"figures\">\n", out);
	if (view->dist.nr)
		html_put_chart(out, view);
	if (page->timeline->nr > 1 && !result_has_states(view->result))
		html_put_timeline(out, page->timeline, view);
	fputs("</div>\n", out);
	html_put_steps(out, view);
	html_put_states(out, view);
	html_put_flame(out, view);
	if (view->nr_lines)
		put_table(out, view);
	fputs("</section>\n", out);
}

void html_write(const struct page *page)
{
	FILE *out = page->out;

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none';"
	      " style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n", out);
	html_put_element(out, "<title>",
			 page->nr_views ? summary_title(page->views[0].result) :
					  must_copy("synthctl"), "</title>\n");
	fprintf(out, "<style>\n%s</style>\n<body>\n", page_style);
	for (size_t i = 0; i < page->nr_views; i++)
		put_section(page, &page->views[i]);
	if (page->doc && page->doc->error)
		html_put_element(out, "<p class=\"warning\"><b>Last error:</b> ",
				 text_escaped(page->doc->error), "</p>\n");
	fprintf(out, "<script>\n%s</script>\n</body>\n</html>\n", page_script);
}

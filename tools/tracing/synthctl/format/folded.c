// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, for flame graphs: "KEY;OUTERMOST;...;INNERMOST WEIGHT". */
#include <inttypes.h>

#include "format/format.h"
#include "util/util.h"
#include "view/frames.h"

static void join_frames(char **frames, const struct result *result, const struct row *row)
{
	autofree char *path = frames_path(result, row);
	size_t size;
	FILE *out = must(open_memstream(frames, &size));

	for (const char *c = path + 1; *c != '\n' || c[1]; c++) {
		if (*c == ';') {
			fputs("\\x3b", out);
		} else if (*c == '\n') {
			fputc(';', out);
			c++;
		} else {
			fputc(*c, out);
		}
	}
	fclose(out);
}

static void put_row(FILE *out, const struct view *view, const struct row *row)
{
	uint64_t weight = frames_weight(view, row);
	autofree char *frames = NULL;
	const char *blank;

	if (!weight)
		return;
	join_frames(&frames, view->result, row);
	blank = strrchr(frames, ' ');
	/* A line that ends in two numbers would be read as a comparison of two weights. */
	if (blank && blank[1] && !blank[1 + strspn(blank + 1, "0123456789.")])
		fprintf(out, "%.*s\\x20%s", (int)(blank - frames), frames, blank + 1);
	else
		fputs(frames, out);
	fprintf(out, " %" PRIu64 "\n", weight);
}

void folded_write(const struct page *page)
{
	for (const struct view *view = page->views; view < page->views + page->nr_views; view++) {
		if (!view->has_shares)
			warnx("no stacks are written for a table without a count or a known sum");
		for (size_t i = 0; view->has_shares && i < view->nr_lines; i++)
			if (!view->lines[i].subtotal)
				put_row(page->out, view, view->lines[i].row);
	}
}

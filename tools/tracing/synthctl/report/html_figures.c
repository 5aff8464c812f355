// SPDX-License-Identifier: GPL-2.0
/* The page's figures, in SVG: a distribution, and its course over time. */
#include <inttypes.h>
#include <math.h>

#include "html.h"
#include "summary.h"
#include "text.h"
#include "util.h"

/* The plot, within a picture that has room for labels on the left and below. */
#define LEFT		58
#define TOP		10
#define WIDTH		450
#define HEIGHT		200
#define BOTTOM		(TOP + HEIGHT)
#define MAX_LABELS	8

static void begin_figure(FILE *out, const char *class, const char *caption)
{
	fprintf(out, "<figure class=\"%s\"><figcaption>%s</figcaption>\n", class, caption);
	fprintf(out, "<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %d\">\n", caption,
		LEFT + WIDTH + 28, BOTTOM + 24);
}

static void end_figure(FILE *out)
{
	fprintf(out, "<path d=\"M%d %dV%dh%d\"/></svg></figure>\n", LEFT, TOP, BOTTOM, WIDTH);
}

static void label_x(FILE *out, double x, struct num value, unsigned int flags)
{
	autofree char *text = spell_number(value, flags);

	fprintf(out, "<path d=\"M%.1f %dv4\"/><text x=\"%.1f\" y=\"%d\">%s</text>\n", LEFT + x,
		BOTTOM, LEFT + x, BOTTOM + 17, text);
}

static void label_y(FILE *out, double height, struct num value, unsigned int flags)
{
	autofree char *text = spell_number(value, flags);

	fprintf(out, "<path d=\"M%d %.1fh-4\"/><text class=\"y\" x=\"%d\" y=\"%.1f\">%s</text>\n",
		LEFT, BOTTOM - height, LEFT - 7, BOTTOM - height + 4, text);
}

/* A box whose tooltip gives the count, and the range if there is one. */
struct box {
	double x, width;
	double base, height;
	double opacity;
	const struct bucket *range;
	uint64_t count;
};

static void put_box(FILE *out, const struct box *box, unsigned int flags)
{
	fprintf(out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" opacity=\"%.2f\">",
		LEFT + box->x, BOTTOM - box->base - box->height, box->width, box->height,
		box->opacity);
	fputs("<title>", out);
	if (box->range) {
		autofree char *low = spell_number(box->range->low, flags);
		autofree char *high = spell_number(box->range->high, flags);

		fprintf(out, "%s .. %s: ", low, high);
	}
	fprintf(out, "%" PRIu64 "</title></rect>\n", box->count);
}

/* On a linear scale the tail, which is what matters, would be invisible. */
static double logarithmic(uint64_t count, uint64_t most)
{
	return log(2.0 * count) / log(2.0 * most);
}

static size_t label_step(size_t nr)
{
	return (nr + MAX_LABELS - 1) / MAX_LABELS;
}

void html_put_chart(FILE *out, const struct view *view)
{
	struct chart chart;
	double width;

	chart_init(&chart, &view->dist);
	width = (double)WIDTH / chart.nr;
	begin_figure(out, "distribution", "Distribution (count, log scale)");
	for (size_t i = 0; i < chart.nr; i++) {
		const struct bucket *bar = &chart.bars[i];

		if (bar->count)
			put_box(out, &(struct box){
				.x = (i + 0.06) * width, .width = 0.88 * width,
				.height = HEIGHT * logarithmic(bar->count, chart.tallest),
				.opacity = 1, .range = bar, .count = bar->count,
			}, view->dist_flags);
		if (i % label_step(chart.nr) == 0)
			label_x(out, (i + 1) * width, bar->high, view->dist_flags);
	}
	for (uint64_t count = 1; count <= chart.tallest && count < UINT64_MAX / 10; count *= 10)
		label_y(out, HEIGHT * logarithmic(count, chart.tallest), num_uint(count), 0);
	end_figure(out);
}

static uint64_t count_within(const struct dist *octaves, const struct bucket *range)
{
	uint64_t count = 0;

	for (size_t i = 0; i < octaves->nr; i++)
		if (num_compare(octaves->buckets[i].high, range->low) >= 0 &&
		    num_compare(octaves->buckets[i].high, range->high) <= 0)
			count += octaves->buckets[i].count;
	return count;
}

static void put_heat(FILE *out, const struct timeline *timeline, const struct view *view)
{
	double width = (double)WIDTH / timeline->nr, height;
	struct chart chart;
	uint64_t most = 1;

	chart_init(&chart, &view->dist);
	height = (double)HEIGHT / chart.nr;
	for (size_t x = 0; x < timeline->nr; x++)
		for (size_t i = 0; i < timeline->slices[x].octaves.nr; i++)
			if (timeline->slices[x].octaves.buckets[i].count > most)
				most = timeline->slices[x].octaves.buckets[i].count;
	for (size_t y = 0; y < chart.nr; y++) {
		for (size_t x = 0; x < timeline->nr; x++) {
			uint64_t count = count_within(&timeline->slices[x].octaves, &chart.bars[y]);

			if (count)
				put_box(out, &(struct box){
					.x = width * x, .width = width,
					.base = height * y, .height = height,
					.opacity = 0.12 + 0.88 * logarithmic(count, most),
					.range = &chart.bars[y], .count = count,
				}, view->dist_flags);
		}
		if (y % label_step(chart.nr) == 0)
			label_y(out, (y + 1) * height, chart.bars[y].high, view->dist_flags);
	}
}

static void put_counts(FILE *out, const struct timeline *timeline)
{
	double width = (double)WIDTH / timeline->nr;
	uint64_t most = 1;

	for (size_t x = 0; x < timeline->nr; x++)
		if (timeline->slices[x].count > most)
			most = timeline->slices[x].count;
	for (size_t x = 0; x < timeline->nr; x++)
		put_box(out, &(struct box){
			.x = width * x, .width = width, .opacity = 1,
			.height = (double)HEIGHT * timeline->slices[x].count / most,
			.count = timeline->slices[x].count,
		}, 0);
	label_y(out, 0, num_uint(0), 0);
	label_y(out, HEIGHT, num_uint(most), 0);
}

/* A heat map of the distribution or, where there is none, the counts. */
void html_put_timeline(FILE *out, const struct timeline *timeline, const struct view *view)
{
	uint64_t elapsed = 0;

	if (view->dist.nr) {
		begin_figure(out, "heat", "Over time (stronger colour is more)");
		put_heat(out, timeline, view);
	} else {
		begin_figure(out, "counts", "Events over time");
		put_counts(out, timeline);
	}
	for (size_t x = 1; x <= timeline->nr; x++) {
		elapsed += timeline->slices[x - 1].duration_ns;
		if (elapsed && x % label_step(timeline->nr) == 0)
			label_x(out, (double)WIDTH * x / timeline->nr, num_uint(elapsed),
				COLUMN_NS);
	}
	end_figure(out);
}

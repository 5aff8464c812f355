// SPDX-License-Identifier: GPL-2.0
/* The page's figures, in SVG: a distribution, and its course over time. */
#include <inttypes.h>
#include <math.h>

#include "format/html.h"
#include "result/human.h"
#include "util/util.h"
#include "view/summary.h"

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
	autofree char *text = human_number(value, flags);

	fprintf(out, "<path d=\"M%.1f %dv4\"/><text x=\"%.1f\" y=\"%d\">%s</text>\n", LEFT + x,
		BOTTOM, LEFT + x, BOTTOM + 17, text);
}

static void label_y(FILE *out, double height, struct num value, unsigned int flags)
{
	autofree char *text = human_number(value, flags);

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
		autofree char *low = human_number(box->range->low, flags);
		autofree char *high = human_number(box->range->high, flags);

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

	for (size_t i = 0; i < octaves->nr; i++) {
		struct bucket octave = dist_bucket(octaves, i);

		/* A bar can start where the one below it ends, so only the ends tell them apart. */
		if (!num_compare(octave.high, range->high))
			count += octave.count;
	}
	return count;
}

/* Where slice @x starts: by time or, if the durations are not known, evenly. */
static double edge(const struct timeline *timeline, size_t x)
{
	double before = 0, all = 0;

	for (size_t i = 0; i < timeline->nr; i++) {
		all += timeline->slices[i].duration_ns;
		if (i < x)
			before = all;
	}
	return WIDTH * (all ? before / all : (double)x / timeline->nr);
}

static struct box column_of(const struct timeline *timeline, size_t x)
{
	double left = edge(timeline, x);

	return (struct box){ .x = left, .width = edge(timeline, x + 1) - left, .opacity = 1 };
}

static void put_heat(FILE *out, const struct timeline *timeline, const struct view *view)
{
	struct chart chart;
	uint64_t most = 1;
	double height;

	chart_init(&chart, &view->dist);
	height = (double)HEIGHT / chart.nr;
	for (size_t x = 0; x < timeline->nr; x++)
		for (size_t i = 0; i < timeline->slices[x].octaves.nr; i++)
			if (dist_bucket(&timeline->slices[x].octaves, i).count > most)
				most = dist_bucket(&timeline->slices[x].octaves, i).count;
	for (size_t x = 0; x < timeline->nr; x++) {
		struct box box = column_of(timeline, x);

		for (size_t y = 0; y < chart.nr; y++) {
			box.range = &chart.bars[y];
			box.count = count_within(&timeline->slices[x].octaves, box.range);
			if (!box.count)
				continue;
			box.base = height * y;
			box.height = height;
			box.opacity = 0.12 + 0.88 * logarithmic(box.count, most);
			put_box(out, &box, view->dist_flags);
		}
	}
	for (size_t y = 0; y < chart.nr; y += label_step(chart.nr))
		label_y(out, (y + 1) * height, chart.bars[y].high, view->dist_flags);
}

static void put_counts(FILE *out, const struct timeline *timeline)
{
	uint64_t most = 1;

	for (size_t x = 0; x < timeline->nr; x++)
		if (timeline->slices[x].count > most)
			most = timeline->slices[x].count;
	for (size_t x = 0; x < timeline->nr; x++) {
		struct box box = column_of(timeline, x);

		box.count = timeline->slices[x].count;
		box.height = (double)HEIGHT * box.count / most;
		put_box(out, &box, 0);
	}
	label_y(out, 0, num_uint(0), 0);
	label_y(out, HEIGHT, num_uint(most), 0);
}

/* Marks at 1, 2 or 5 times a power of ten. */
static void label_times(FILE *out, const struct timeline *timeline)
{
	static const double factors[] = { 2, 2.5, 2 };
	double all = 0, step = 1;

	for (size_t x = 0; x < timeline->nr; x++)
		all += timeline->slices[x].duration_ns;
	for (size_t i = 0; all / step >= MAX_LABELS; i++)
		step *= factors[i % countof(factors)];
	for (int i = 1; i * step <= fmin(all, 0x1p63); i++)
		label_x(out, WIDTH * i * step / all, num_uint(i * step), COLUMN_NS);
}

/* A heat map of the distribution or, where there is none, the counts. */
void html_put_timeline(FILE *out, const struct timeline *timeline, const struct view *view)
{
	if (view->dist.nr) {
		begin_figure(out, "heat", "Over time (stronger colour is more)");
		put_heat(out, timeline, view);
	} else {
		begin_figure(out, "counts", "Events over time");
		put_counts(out, timeline);
	}
	label_times(out, timeline);
	end_figure(out);
}

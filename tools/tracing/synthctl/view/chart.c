// SPDX-License-Identifier: GPL-2.0
/* A distribution as bars. */
#include <inttypes.h>

#include "result/human.h"
#include "util/text.h"
#include "util/util.h"
#include "view/summary.h"

#define MAX_BAR_WIDTH	40
#define MIN_BAR_WIDTH	5
#define LABEL_WIDTH	48

static unsigned int exponent_of(struct bucket octave)
{
	struct cell range = cell_range(octave.low, octave.high);

	return cell_exponent(&range);
}

/* A bar starts just above a power of two, but a finer bucket in it may start at that power. */
static void widen_bars(struct chart *chart, const struct dist *dist)
{
	struct bucket *bar = chart->bars;

	for (size_t i = 0; i < dist->nr; i++) {
		struct bucket bucket = dist_bucket(dist, i);

		while (bar + 1 < chart->bars + chart->nr && num_compare(bar->high, bucket.high) < 0)
			bar++;
		if (num_compare(bucket.low, bar->low) < 0)
			bar->low = bucket.low;
	}
}

void chart_init(struct chart *chart, const struct dist *dist)
{
	struct dist octaves = {};

	*chart = (struct chart){};
	dist_octaves(&octaves, dist);
	for (size_t i = 0; i < octaves.nr; i++) {
		struct bucket octave = dist_bucket(&octaves, i);
		unsigned int end = exponent_of(octave);
		unsigned int first = i ? exponent_of(dist_bucket(&octaves, i - 1)) + 1 : end;

		for (unsigned int e = first; e < end; e++) {
			struct cell empty = cell_log2(e);

			chart->bars[chart->nr++] = (struct bucket){ empty.num, empty.high, 0 };
		}
		chart->bars[chart->nr++] = octave;
		chart->total += octave.count;
		if (octave.count > chart->tallest)
			chart->tallest = octave.count;
	}
	dist_clear(&octaves);
	widen_bars(chart, dist);
}

/* A line for each bar, for a terminal of @width columns or, with 0, for a file. */
char *chart_text(const struct dist *dist, unsigned int flags, size_t width)
{
	size_t size, bar_width = MAX_BAR_WIDTH;
	struct chart chart;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	while (width && LABEL_WIDTH + bar_width > width && bar_width > MIN_BAR_WIDTH)
		bar_width--;
	chart_init(&chart, dist);
	for (const struct bucket *bar = chart.bars; bar < chart.bars + chart.nr; bar++) {
		autofree char *low = human_number(bar->low, flags);
		autofree char *high = human_number(bar->high, flags);
		autofree char *marks = human_bar(bar->count, chart.tallest, bar_width);
		autofree char *count = human_count(bar->count);
		size_t digits = text_width(count);

		fprintf(out, "%9s .. %-9s %*s%s %7.2f%%%s%s\n", low, high,
			digits < 11 ? 11 - (int)digits : 0, "", count,
			100.0 * bar->count / chart.total, *marks ? "  " : "", marks);
	}
	fclose(out);
	return text;
}

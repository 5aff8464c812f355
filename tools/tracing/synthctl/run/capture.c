// SPDX-License-Identifier: GPL-2.0
/*
 * Reading the instance of plan/capture.c, which takes a snapshot at each new worst sample.
 *
 * A snapshot swaps two buffers. When one stall ends several waits in a row, the last
 * snapshot has only the moments since the one before, and the stall itself is back in
 * the live buffer. So both are read, soon after, and merged.
 */
#include "format/output.h"
#include "plan/capture.h"
#include "read/read.h"
#include "result/human.h"
#include "run/capture.h"
#include "tracefs/files.h"
#include "util/error.h"
#include "util/text.h"

#define LEAD_IN_US	50000

/* "TASK-PID [CPU] FLAGS SECONDS.MICROSECONDS: ", with the task's name padded to this. */
#define TASK_WIDTH 16

struct line {
	uint64_t us;
	size_t order;
	char *text;
};

/**
 * struct capture - the worst so far
 * @m: the measurement
 * @output: the file, which keeps what it had until there is something better
 * @hist: the path of the table that knows the worst latency
 * @snapshot: the path of that buffer
 * @live: of the other one
 * @stats: of a file that tells the time of both
 * @worst: in nanoseconds
 * @lines: what the buffers held of the time until its end
 * @nr_lines: how many
 */
struct capture {
	const struct measurement *m;
	struct output output;
	const char *hist;
	const char *snapshot;
	const char *live;
	const char *stats;
	uint64_t worst;
	struct line *lines;
	size_t nr_lines;
};

/* Finds an unwritable file before anything is measured. */
struct capture *capture_open(const struct measurement *m)
{
	const char *folder = capture_folder(m);
	struct capture *capture;
	struct output output;

	if (output_open(&output, m->options->capture))
		return NULL;
	/* It has kernel addresses and other users' tasks. */
	output.mode = 0600;
	capture = must_zalloc(1, sizeof(*capture));
	*capture = (struct capture){
		m, output, textf("%s%s", folder, event_file(m->sample, "hist")),
		tfs_path(textf("%ssnapshot", folder)), tfs_path(textf("%strace", folder)),
		textf("%sper_cpu/cpu0/stats", folder),
	};
	return capture;
}

static uint64_t read_worst(const struct capture *capture)
{
	char *text = tfs_read(capture->hist);
	struct document doc = {};
	uint64_t worst = 0;

	if (text && !document_parse(&doc, text, strlen(text)) && doc.nr && doc.results[0]->snapshot)
		worst = doc.results[0]->snapshot->tracked.value.bits;
	document_clear(&doc);
	free(text);
	return worst;
}

/* "SECONDS.MICROSECONDS", which must reach to @end. */
static bool parse_time(const char *text, const char *end, uint64_t *us)
{
	struct num seconds, fraction;

	text = num_parse(skip_blanks(text), 10, &seconds);
	if (!text || *text != '.' || num_parse(text + 1, 10, &fraction) != end)
		return false;
	*us = seconds.bits * 1000000 + fraction.bits;
	return true;
}

static bool line_time(const char *line, uint64_t *us)
{
	const char *end = strlen(line) > TASK_WIDTH ? strstr(line + TASK_WIDTH, ": ") : NULL;
	const char *start = end ? memrchr(line, ' ', end - line) : NULL;

	return *line != '#' && start && parse_time(start, end, us);
}

static uint64_t buffer_time(const struct capture *capture)
{
	autofree char *stats = tfs_read(capture->stats);
	const char *line = stats ? strstr(stats, "now ts:") : NULL;
	uint64_t us = 0;

	if (line)
		parse_time(skip_prefix(line, "now ts:"), strchr(line, '\n'), &us);
	return us;
}

/* Up to @until, since a buffer that is being written has no end. */
static void read_lines(struct capture *capture, const char *path, uint64_t until)
{
	FILE *file = fopen(path, "re");
	autofree char *text = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (getline(&text, &size, file) > 0) {
		struct line line = { .order = capture->nr_lines };

		if (!line_time(text, &line.us))
			continue;
		if (line.us > until)
			break;
		trim_end(text);
		line.text = text_printable(text);
		capture->lines = must_grow(capture->lines, capture->nr_lines, sizeof(line));
		capture->lines[capture->nr_lines++] = line;
	}
	fclose(file);
}

static void forget_lines(struct capture *capture)
{
	while (capture->nr_lines)
		free(capture->lines[--capture->nr_lines].text);
	free(capture->lines);
	capture->lines = NULL;
}

/* Keeps the buffers if there is a new worst sample. */
void capture_update(struct capture *capture)
{
	uint64_t worst = read_worst(capture);

	if (worst <= capture->worst)
		return;
	capture->worst = worst;
	forget_lines(capture);
	read_lines(capture, capture->snapshot, buffer_time(capture));
	if (capture->nr_lines)
		read_lines(capture, capture->live, capture->lines[capture->nr_lines - 1].us);
}

static int compare_lines(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	if (a->us != b->us)
		return a->us < b->us ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

static void print_capture(FILE *out, void *data)
{
	struct capture *capture = data;
	autofree char *worst = human_number(num_uint(capture->worst), COLUMN_NS);
	uint64_t end = 0, span = capture->worst / 1000;
	struct line *lines = capture->lines;
	size_t nr = capture->nr_lines;

	if (nr) {
		qsort(lines, nr, sizeof(*lines), compare_lines);
		end = lines[nr - 1].us;
	}
	fprintf(out, "# The worst %s latency was %s. It ends with the last lines.\n",
		capture->m->shape->name, worst);
	if (!nr || lines[0].us + span > end)
		fputs("# Its start has been overwritten by later events.\n", out);
	for (size_t i = 0; i < nr; i++)
		if (lines[i].us + span + LEAD_IN_US >= end)
			fprintf(out, "%s\n", lines[i].text);
}

/* Writes the file, if there was any sample. Standard output is left to the result. */
int capture_close(struct capture *capture)
{
	struct output *output = &capture->output;
	int status = 0;

	if (!capture->worst)
		warnx("nothing was captured, since there was no sample");
	else if (output_write(output, true, print_capture, capture))
		status = output_rescue(output, stderr, print_capture, capture);
	if (output_close(output))
		status = -1;
	forget_lines(capture);
	free(capture);
	return status;
}

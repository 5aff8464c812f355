// SPDX-License-Identifier: GPL-2.0
/*
 * A few steps are printed in order of time. Of many, those that are alike are added up into one
 * line, the longest first, and the steps beneath all of them are then treated in the same way.
 * What is a small part of the latency gets no line, or no detail. Time on a CPU is spread over
 * many stacks, so its line shows the innermost function under which most of it was spent.
 */
#include <inttypes.h>

#include "result/human.h"
#include "util/text.h"
#include "util/util.h"
#include "view/steps.h"

#define MAX_LINES	6	/* beneath one line */
#define MAX_FRAMES	12
#define MAX_SKIPPED	64	/* frames within a hot function */
#define LINE_PERCENT	2
#define DETAIL_PERCENT	10
#define TIME_WIDTH	9
#define INDENT		3
#define TEXT_WIDTH	100

/* So many moments of a line's time are looked at, and a function must be on the stack at these. */
#define PROBES		100
#define HOT_PERCENT	60

/**
 * struct bunch - the steps that one line stands for
 * @at: their addresses
 * @nr: the number of @at
 * @time: their sum
 */
struct bunch {
	const struct explanation_step **at;
	size_t nr;
	uint64_t time;
};

struct printer {
	const struct explanation *explanation;
	FILE *out;
};

static char *safe(const char *text)
{
	autofree char *escaped = text_escaped(text);

	return text_printable(escaped);
}

static bool reaches(const struct printer *printer, uint64_t time, unsigned int percent)
{
	return time * 100.0 >= (double)printer->explanation->latency * percent;
}

/*
 * Ids do not count, since a pool of threads or a series of commands is one cause. Stacks count
 * only for sleeps.
 */
static int compare_kinds(const void *left, const void *right)
{
	const struct explanation_step *a = *(const struct explanation_step *const *)left;
	const struct explanation_step *b = *(const struct explanation_step *const *)right;
	int order = strcmp(a->comm, b->comm) ?: strcmp(a->state, b->state) ?:
		    strcmp(a->culprit, b->culprit) ?: strcmp(a->wait, b->wait);

	if (order || !*a->wait)
		return order;
	return strcmp(a->user_stack, b->user_stack) ?: strcmp(a->user_source, b->user_source);
}

static int longest_first(const void *left, const void *right)
{
	const struct bunch *a = left, *b = right;

	return a->time != b->time ? (a->time < b->time) - (a->time > b->time) :
				    compare_kinds(a->at, b->at);
}

/* Adds the steps from @first to before @end that are as deep as the first. */
static void gather(const struct explanation *explanation, size_t first, size_t end,
		   struct bunch *bunch)
{
	for (size_t i = first; i < end; i = explanation_skip(explanation, i)) {
		bunch->at = must_grow(bunch->at, bunch->nr, sizeof(*bunch->at));
		bunch->at[bunch->nr++] = &explanation->steps[i];
		bunch->time += explanation->steps[i].time;
	}
}

static void put_time(const struct printer *printer, uint64_t depth, uint64_t time)
{
	autofree char *text = human_number(num_uint(time), COLUMN_NS);

	fprintf(printer->out, "%*s  ", (int)(TIME_WIDTH + INDENT * depth), text);
}

static void put_task(FILE *out, const char *name, uint64_t pid)
{
	autofree char *text = safe(name);

	fputs(text, out);
	if (pid)
		fprintf(out, "%s(pid %" PRIu64 ")", *text ? " " : "", pid);
}

static const char *before_culprit(const struct explanation_step *step)
{
	if (!strcmp(step->state, "runnable"))
		return " behind ";
	if (!strcmp(step->state, "interrupted") || !strcmp(step->state, "throttled"))
		return " by ";
	return step->culprit_pid ? ", ended by " : ", ";
}

static void put_summary(const struct printer *printer, const struct bunch *bunch)
{
	const struct explanation_step *step = bunch->at[0];
	uint64_t pid = step->pid, culprit_pid = step->culprit_pid;
	autofree char *state = safe(step->state), *wait = safe(step->wait);
	FILE *out = printer->out;

	for (size_t i = 1; i < bunch->nr; i++) {
		pid = pid == bunch->at[i]->pid ? pid : 0;
		culprit_pid = culprit_pid == bunch->at[i]->culprit_pid ? culprit_pid : 0;
	}
	put_time(printer, step->depth, bunch->time);
	/* A deeper task has been named in the line above. */
	put_task(out, step->comm, step->depth && *step->comm ? 0 : pid);
	fprintf(out, "%s%s", *step->comm || pid ? ": " : "", state);
	if (*wait && strcmp(wait, state))
		fprintf(out, " (%s)", wait);
	if (*step->culprit || culprit_pid) {
		fputs(before_culprit(step), out);
		put_task(out, step->culprit, culprit_pid);
	}
	if (bunch->nr > 1)
		fprintf(out, ", %'zu times", bunch->nr);
	fputc('\n', out);
}

/* "save_state (store.c:41)" */
static char *frame_text(const char *name, const char *source)
{
	const char *slash = source ? strrchr(source, '/') : NULL;
	autofree char *text = source && *source ?
			      must_format("%s (%s)", name, slash ? slash + 1 : source) :
			      must_copy(name);

	return safe(text);
}

static const char *frames_of(const struct explanation_step *step)
{
	return *step->user_stack ? step->user_stack : step->stack;
}

/* Leaves out the @inner innermost frames. */
static void put_frames(const struct printer *printer, const struct explanation_step *step,
		       size_t inner)
{
	autofree char *names = must_copy(frames_of(step));
	autofree char *sources = must_copy(*step->user_stack ? step->user_source : "");
	size_t margin = TIME_WIDTH + INDENT * step->depth + 4, column = margin + 2;
	char *name = names, *source = sources;

	for (; inner; inner--) {
		strsep(&name, "\n");
		strsep(&source, "\n");
	}
	fprintf(printer->out, "%*sin", (int)margin, "");
	for (size_t i = 0; name && i <= MAX_FRAMES; i++) {
		autofree char *frame = frame_text(i < MAX_FRAMES ? strsep(&name, "\n") : "...",
						  i < MAX_FRAMES ? strsep(&source, "\n") : NULL);
		size_t width = text_width(frame) + strlen(" < ");

		if (i && column + width > TEXT_WIDTH) {
			fprintf(printer->out, "\n%*s", (int)margin, "");
			column = margin;
		}
		fprintf(printer->out, "%s%s", i ? " < " : " ", frame);
		column += width;
	}
	fputc('\n', printer->out);
}

/* Fills @probes with the steps at even distances in the time that has frames. Returns how many. */
static size_t pick_probes(const struct bunch *bunch, const struct explanation_step **probes)
{
	double total = 0, passed = 0;
	size_t nr = 0;

	for (size_t i = 0; i < bunch->nr; i++)
		total += *frames_of(bunch->at[i]) ? bunch->at[i]->time : 0;
	for (size_t i = 0; i < bunch->nr; i++) {
		passed += *frames_of(bunch->at[i]) ? bunch->at[i]->time : 0;
		while (nr < PROBES && passed * PROBES > (nr + 0.5) * total)
			probes[nr++] = bunch->at[i];
	}
	return nr;
}

static const char *next_frame(const char *frame)
{
	return strchr(frame, '\n') ? strchr(frame, '\n') + 1 : NULL;
}

/* Returns the percentage of the @probes whose stacks have the frame with which @wanted begins. */
static size_t heat_of(const char *wanted, const struct explanation_step *const *probes)
{
	size_t length = strcspn(wanted, "\n"), count = 0;

	for (size_t i = 0; i < PROBES; i++) {
		const char *frame = frames_of(probes[i]);

		while (frame && (strcspn(frame, "\n") != length || memcmp(frame, wanted, length)))
			frame = next_frame(frame);
		count += !!frame;
	}
	return count * 100 / PROBES;
}

/* Prints the longest stack that begins with a hot function. */
static void put_hot_frames(const struct printer *printer, const struct bunch *bunch)
{
	const struct explanation_step *probes[PROBES], *best = NULL;
	size_t best_inner = 0, best_outer = 0, nr = pick_probes(bunch, probes);

	for (size_t i = 0; nr == PROBES && i < nr; i++) {
		const char *frame = frames_of(probes[i]);
		size_t inner = 0, outer = 0;

		if (i && frame == frames_of(probes[i - 1]))
			continue;
		for (; frame && heat_of(frame, probes) < HOT_PERCENT; inner++)
			frame = inner < MAX_SKIPPED ? next_frame(frame) : NULL;
		for (; frame; frame = next_frame(frame))
			outer++;
		if (outer > best_outer) {
			best = probes[i];
			best_inner = inner;
			best_outer = outer;
		}
	}
	if (best)
		put_frames(printer, best, best_inner);
}

static void put_siblings(const struct printer *printer, struct bunch *siblings);

static void put_bunch(const struct printer *printer, const struct bunch *bunch)
{
	const struct explanation *explanation = printer->explanation;
	struct bunch beneath = {};

	put_summary(printer, bunch);
	if (!reaches(printer, bunch->time, DETAIL_PERCENT))
		return;
	put_hot_frames(printer, bunch);
	for (size_t i = 0; i < bunch->nr; i++) {
		size_t step = bunch->at[i] - explanation->steps;

		gather(explanation, step + 1, explanation_skip(explanation, step), &beneath);
	}
	put_siblings(printer, &beneath);
	free(beneath.at);
}

static void put_siblings(const struct printer *printer, struct bunch *siblings)
{
	autofree struct bunch *lines = must_zalloc(siblings->nr, sizeof(*lines));
	bool adds_up = siblings->nr > MAX_LINES;
	size_t nr_lines = 0, left = siblings->nr;
	uint64_t rest = siblings->time;

	if (adds_up)
		qsort(siblings->at, siblings->nr, sizeof(*siblings->at), compare_kinds);
	for (size_t i = 0; i < siblings->nr; i++) {
		if (!i || !adds_up || compare_kinds(&siblings->at[i - 1], &siblings->at[i]))
			lines[nr_lines++].at = &siblings->at[i];
		lines[nr_lines - 1].nr++;
		lines[nr_lines - 1].time += siblings->at[i]->time;
	}
	if (adds_up)
		qsort(lines, nr_lines, sizeof(*lines), longest_first);
	for (size_t i = 0; i < nr_lines; i++) {
		if (adds_up && i && i + 1 < nr_lines &&
		    (i == MAX_LINES || !reaches(printer, lines[i].time, LINE_PERCENT)))
			break;
		put_bunch(printer, &lines[i]);
		left -= lines[i].nr;
		rest -= lines[i].time;
	}
	if (!left)
		return;
	put_time(printer, siblings->at[0]->depth, rest);
	fprintf(printer->out, "%'zu other steps\n", left);
}

void steps_print_stack(FILE *out, const char *user_stack, const char *user_source)
{
	struct explanation_step step = {
		.user_stack = user_stack, .user_source = user_source ?: "",
	};

	put_frames(&(struct printer){ .out = out }, &step, 0);
}

char *steps_title(const struct explanation *explanation)
{
	autofree char *latency = human_number(num_uint(explanation->latency), COLUMN_NS);

	return must_format("Why the worst took %s:", latency);
}

char *steps_text(const struct explanation *explanation)
{
	struct bunch top = {};
	char *text;
	size_t size;
	struct printer printer = { explanation, must(open_memstream(&text, &size)) };

	gather(explanation, 0, explanation->nr_steps, &top);
	put_siblings(&printer, &top);
	free(top.at);
	fclose(printer.out);
	return text;
}

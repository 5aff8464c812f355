// SPDX-License-Identifier: GPL-2.0
/* The page's timeline of the worst sample, with a lane for each task on its path. */
#include <inttypes.h>

#include "format/html.h"
#include "result/human.h"
#include "util/util.h"
#include "view/steps.h"

/* The longest steps are drawn, as long as they need no more lanes than this. */
#define MAX_STEPS	2000
#define MAX_LANES	40
#define MAX_FRAMES	8

/**
 * struct picture - what is drawn of an explanation
 * @steps: the steps, in the order of the explanation
 * @nr_steps: the number of @steps
 * @lanes: a step of each task
 * @nr_lanes: the number of @lanes
 */
struct picture {
	const struct explanation_step **steps;
	size_t nr_steps;
	const struct explanation_step *lanes[MAX_LANES];
	size_t nr_lanes;
};

static int in_order(const void *left, const void *right)
{
	const struct explanation_step *const *a = left, *const *b = right;

	return (*a > *b) - (*a < *b);
}

static int longest_first(const void *left, const void *right)
{
	const struct explanation_step *const *a = left, *const *b = right;

	return ((*a)->time < (*b)->time) - ((*a)->time > (*b)->time) ?: in_order(a, b);
}

/* Returns MAX_LANES if the task has no lane, and none is left. A task may change its name. */
static size_t lane_for(struct picture *picture, const struct explanation_step *step)
{
	size_t lane = 0;

	while (lane < picture->nr_lanes && picture->lanes[lane]->pid != step->pid)
		lane++;
	if (lane == picture->nr_lanes && lane < MAX_LANES)
		picture->lanes[picture->nr_lanes++] = step;
	return lane;
}

static void choose_steps(struct picture *picture, const struct explanation *explanation)
{
	const struct explanation_step **steps = must_zalloc(explanation->nr_steps, sizeof(*steps));
	size_t nr = 0;

	for (size_t i = 0; i < explanation->nr_steps; i++)
		steps[i] = &explanation->steps[i];
	qsort(steps, explanation->nr_steps, sizeof(*steps), longest_first);
	for (size_t i = 0; i < explanation->nr_steps && nr < MAX_STEPS; i++)
		if (lane_for(picture, steps[i]) < MAX_LANES)
			steps[nr++] = steps[i];
	qsort(steps, nr, sizeof(*steps), in_order);
	*picture = (struct picture){ steps, nr };
	for (size_t i = 0; i < nr; i++)
		lane_for(picture, steps[i]);
}

static void put_name(FILE *out, const char *before, const char *name, const char *after)
{
	if (*name)
		html_put_element(out, before, html_name(name), after);
}

static void put_frames(FILE *out, const char *frames, const char *sources)
{
	autofree char *own_frames = must_copy(frames), *own_sources = must_copy(sources);
	char *frame = *frames ? own_frames : NULL, *source = own_sources;

	for (int nr = 0; frame && nr < MAX_FRAMES; nr++) {
		put_name(out, nr ? " &#60; " : "\nin ", strsep(&frame, "\n"), "");
		put_name(out, " (", strsep(&source, "\n") ?: "", ")");
	}
	if (frame)
		fputs(" &#60; ...", out);
}

static void put_step(FILE *out, const struct explanation_step *step, size_t lane)
{
	html_begin_box(out, html_state_class(step->state, strlen(step->state)), step->start,
		       step->time, lane + 1, COLUMN_NS);
	put_name(out, " in ", step->wait, "");
	put_frames(out, *step->user_stack ? step->user_stack : step->stack,
		   *step->user_stack ? step->user_source : "");
	fputs("\">", out);
	put_name(out, "", step->state, "");
	put_name(out, ": ", step->culprit, "");
	if (step->culprit_pid)
		fprintf(out, " %" PRIu64, step->culprit_pid);
	fputs("</button>\n", out);
}

static void put_lanes(FILE *out, const struct picture *picture)
{
	fputs("<div class=\"names\">", out);
	for (size_t i = 0; i < picture->nr_lanes; i++) {
		const struct explanation_step *step = picture->lanes[i];

		fputs("<b>", out);
		put_name(out, "", step->comm, " ");
		if (step->pid)
			fprintf(out, "%" PRIu64 "</b>", step->pid);
		else
			fputs("(unknown)</b>", out);
	}
	fputs("</div>\n", out);
}

void html_put_steps(FILE *out, const struct view *view)
{
	const struct explanation *explanation = view->result->explanation;
	struct picture picture = {};

	if (!explanation || !explanation->latency)
		return;
	choose_steps(&picture, explanation);
	html_put_element(out, "<figure class=\"steps zoom\"><figcaption>", steps_title(explanation),
			 " a lane for each task (a click zooms)</figcaption>\n");
	put_lanes(out, &picture);
	fputs("<div class=\"plot\">\n", out);
	html_begin_box(out, "key", 0, explanation->latency, 0, COLUMN_NS);
	fputs("\">the whole sample</button>\n", out);
	for (size_t i = 0; i < picture.nr_steps; i++)
		put_step(out, picture.steps[i], lane_for(&picture, picture.steps[i]));
	fputs("</div><div class=\"axis\"></div><p class=\"detail\"></p>\n", out);
	if (picture.nr_steps < explanation->nr_steps)
		fprintf(out, "<p class=\"warning\">Only %zu of the %zu steps are drawn.</p>\n",
			picture.nr_steps, explanation->nr_steps);
	html_put_element(out, "<pre>", steps_text(explanation), "</pre></figure>\n");
	free(picture.steps);
}

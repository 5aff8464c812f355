// SPDX-License-Identifier: GPL-2.0
/* The page's bars of states. Each is one thread's whole time, with the idle part last and pale. */
#include <inttypes.h>

#include "format/html.h"
#include "result/human.h"
#include "util/util.h"
#include "view/threads.h"

static void put_part(FILE *out, const struct thread *thread, const struct thread_part *part,
		     bool idle)
{
	uint64_t ns = idle ? part->idle : part->total - part->idle;
	double share = 100.0 * ns / thread->total;

	autofree char *time = human_number(num_uint(ns), COLUMN_NS);
	autofree char *state = html_name(part->state), *culprit = html_name(part->culprit);

	if (!ns)
		return;
	fprintf(out, "<span class=\"%s%s\" style=\"width: %.3f%%\" data-n=\"%" PRIu64 "\" title=\"",
		html_state_class(part->state, strlen(part->state)), idle ? " idle" : "", share, ns);
	html_put_text(out, state);
	fprintf(out, "%s: %s, %.1f%%", idle ? " (idle)" : "", time, share);
	if (*culprit) {
		fprintf(out, "; %.0f%% of the state is due to ",
			100.0 * part->blamed / part->total);
		html_put_text(out, culprit);
	}
	fputs("\">", out);
	html_put_text(out, state);
	/* A culprit who has less than half would be a wrong label for the whole. */
	if (*culprit && part->blamed > part->total / 2) {
		fputs(": ", out);
		html_put_text(out, culprit);
	}
	fputs("</span>", out);
}

static void put_thread(FILE *out, const struct thread *thread)
{
	html_put_element(out, "<div class=\"lane\"><b>",
			 html_shortened(thread->name, strlen(thread->name)), "</b><div>");
	for (int idle = 0; idle < 2; idle++)
		for (size_t i = 0; thread->total && i < thread->nr_parts; i++)
			put_part(out, thread, &thread->parts[i], idle);
	html_put_element(out, "</div><i>", human_number(num_uint(thread->total), COLUMN_NS),
			 "</i></div>\n");
}

void html_put_states(FILE *out, const struct view *view)
{
	struct threads *threads = threads_new(view);

	if (!threads)
		return;
	fputs("<figure class=\"states\"><figcaption>Each thread's time by state (pale is idle)\n"
	      "</figcaption>\n<div class=\"lanes\">\n", out);
	for (size_t i = 0; i < threads->nr; i++)
		put_thread(out, &threads->at[i]);
	fputs("</div></figure>\n", out);
	threads_free(threads);
}

// SPDX-License-Identifier: GPL-2.0
/* The list of steps. Thousands of them may have the same stacks, so each text is kept once. */
#include <search.h>

#include "result/explanation.h"
#include "util/util.h"

struct explanation *explanation_new(void)
{
	return explanation_get(must_zalloc(1, sizeof(struct explanation)));
}

struct explanation *explanation_get(struct explanation *explanation)
{
	if (explanation)
		explanation->users++;
	return explanation;
}

void explanation_put(struct explanation *explanation)
{
	if (!explanation || --explanation->users)
		return;
	tdestroy(explanation->texts, free);
	free(explanation->steps);
	free(explanation);
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(a, b);
}

static const char *keep_text(struct explanation *explanation, const char *text)
{
	const char **kept = tfind(text ?: "", &explanation->texts, compare_texts);

	if (!kept)
		kept = must(tsearch(must_copy(text ?: ""), &explanation->texts, compare_texts));
	return *kept;
}

/* A step begins with the wait that it lies beneath, or where its elder sibling ended. */
static uint64_t next_start(const struct explanation *explanation, uint64_t depth)
{
	for (size_t i = explanation->nr_steps; i--;) {
		const struct explanation_step *before = &explanation->steps[i];

		if (before->depth <= depth)
			return before->start + (before->depth == depth ? before->time : 0);
	}
	return 0;
}

void explanation_add(struct explanation *explanation, const struct explanation_step *step)
{
	struct explanation_step copy = *step;
	const char **texts[] = {
		&copy.comm, &copy.state, &copy.wait, &copy.culprit, &copy.stack, &copy.user_stack,
		&copy.user_source,
	};

	for (size_t i = 0; i < countof(texts); i++)
		*texts[i] = keep_text(explanation, *texts[i]);
	copy.start = next_start(explanation, step->depth);
	if (!step->depth)
		explanation->latency += step->time;
	explanation->steps = must_grow(explanation->steps, explanation->nr_steps, sizeof(copy));
	explanation->steps[explanation->nr_steps++] = copy;
}

size_t explanation_skip(const struct explanation *explanation, size_t step)
{
	uint64_t depth = explanation->steps[step].depth;

	while (++step < explanation->nr_steps && explanation->steps[step].depth > depth)
		;
	return step;
}

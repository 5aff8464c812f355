// SPDX-License-Identifier: GPL-2.0
/*
 * The filter compiler accepts any text, or refuses it with a cause and a caret inside it. What
 * it accepts reads only the record, and gives the opposite answer after a "!".
 */
#include <assert.h>

#include "hist/filter/filter.h"
#include "world/world.h"

static void compare(const struct hist_filter *filter, const struct hist_filter *opposite)
{
	const u64 numbers[] = { 0, 1, 1000, S64_MIN, U64_MAX };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		u64 n = numbers[i];
		struct sample event = {
			0, n, n, n, n, n, n, n, n, n, n, "sh", "thirteen long",
			.path = SAMPLE_LOCATOR(text, n % sizeof(event.text)),
			.cpus = SAMPLE_LOCATOR(frames, n % sizeof(event.frames)),
			.pointer = n ? "abc" : NULL,
			.frames = { n },
		};

		memset(event.wide, 'w', sizeof(event.wide));
		memset(event.text, 't', sizeof(event.text));
		shim_cpu = i % nr_cpu_ids;
		assert(hist_filter_match(filter, &event) != hist_filter_match(opposite, &event));
	}
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, min_t(size_t, size, HIST_MAX_COMMAND - strlen("!( )")));
	struct hist_error error = { text };
	struct hist_filter *filter = hist_filter_create(start, text, &error), *opposite;
	char *negated;

	if (IS_ERR(filter)) {
		assert(error.why && error.column <= strlen(text));
	} else {
		if (asprintf(&negated, "!(%s )", text) < 0)
			abort();
		opposite = hist_filter_create(start, negated, &error);
		assert(!IS_ERR(opposite));
		compare(filter, opposite);
		hist_filter_free(opposite);
		hist_filter_free(filter);
		free(negated);
	}
	assert(!shim_heap.blocks);
	free(text);
	return 0;
}

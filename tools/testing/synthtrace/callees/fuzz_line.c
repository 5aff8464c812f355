// SPDX-License-Identifier: GPL-2.0
/* Any text is refused with a cause, or gives values that a probe can work out within bounds. */
#include <assert.h>

#include "hist/callees/line.h"

static void check_event(const struct hist_callee_event *event, int moment)
{
	assert(event->name.length && event->nr_values &&
	       event->nr_values <= HIST_MAX_CALLEE_VALUES);
	for (unsigned int i = 0; i < event->nr_values; i++) {
		const struct hist_callee_value *value = &event->values[i];

		assert(value->nr_loads <= HIST_MAX_CALLEE_LOADS && value->size <= sizeof(u64));
		assert(value->size ? hist_callee_cut(value, U64_MAX) : value->nr_loads);
		assert(value->origin != (moment ? HIST_CALLEE_ARGUMENT : HIST_CALLEE_RESULT));
		assert(value->origin != HIST_CALLEE_ARGUMENT ||
		       value->number < HIST_MAX_CALLEE_ARGS);
	}
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, size);
	struct hist_error error = { text };
	struct hist_callee_line line = {};

	if (hist_callee_parse(&line, &error)) {
		assert(*error.why && error.column <= strlen(text));
	} else {
		assert((line.symbol.length || line.offset) && line.slots);
		check_event(&line.events[HIST_AT_ENTRY], HIST_AT_ENTRY);
		check_event(&line.events[HIST_AT_RETURN], HIST_AT_RETURN);
	}
	free(text);
	return 0;
}

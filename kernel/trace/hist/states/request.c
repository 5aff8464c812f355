// SPDX-License-Identifier: GPL-2.0
/* Parses and prints the commands of the file hist_states. */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "request.h"

static const char *const verbs[] = {
	[HIST_STATES_START] = "start",
	[HIST_STATES_CUT] = "cut",
	[HIST_STATES_STOP] = "stop",
	NULL,
};

static const char *const stack_names[] = {
	[HIST_KERNEL_STACK] = "stack",
	[HIST_USER_STACK] = "user_stack",
	[HIST_WAKER_STACK] = "waker_stack",
	NULL,
};

/* Takes the next word off @text, and returns its place in @names or -EINVAL. */
static int take_word(char **text, const char *const *names)
{
	const char *word;

	*text = skip_spaces(*text);
	word = strsep(text, " \t");
	for (int i = 0; names[i]; i++) {
		if (!strcmp(word, names[i]))
			return i;
	}
	return -EINVAL;
}

int hist_states_parse(char *text, struct hist_states_request *request)
{
	int verb;

	text = strim(text);
	verb = take_word(&text, verbs);
	if (verb < 0)
		return verb;
	*request = (struct hist_states_request){ verb };
	while (text) {
		int kind = take_word(&text, stack_names);

		if (kind < 0 || verb != HIST_STATES_START)
			return -EINVAL;
		request->stacks[kind] = true;
	}
	return 0;
}

void hist_states_print(struct seq_file *m, const struct hist_states_request *request)
{
	seq_puts(m, verbs[request->verb]);
	for (unsigned int kind = 0; kind < HIST_NR_STACKS; kind++) {
		if (request->stacks[kind])
			seq_printf(m, " %s", stack_names[kind]);
	}
	seq_putc(m, '\n');
}

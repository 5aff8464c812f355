// SPDX-License-Identifier: GPL-2.0
/* Places the caret of a refusal. */
#include <linux/ctype.h>
#include <linux/string.h>

#include "error.h"

/* The parser has taken the white space out of @word, but @text is as typed. */
static bool reads_like(const char *text, const char *word)
{
	if (*text != *word)
		return false;
	for (; *word; word++, text++) {
		if (!isspace(*word))
			text = skip_spaces(text);
		if (*text != *word)
			return false;
	}
	return true;
}

/**
 * hist_blame - note the cause of a refusal
 * @error: where to
 * @why: the message
 * @word: the offending text, or NULL
 *
 * For compatibility the caret marks the first text that reads like @word, even
 * where that is part of an earlier word.
 */
void hist_blame(struct hist_error *error, const char **why, const char *word)
{
	error->why = why;
	error->column = 0;
	if (!word)
		return;
	for (const char *text = error->command; *text; text++) {
		if (reads_like(text, word)) {
			error->column = text - error->command;
			return;
		}
	}
}

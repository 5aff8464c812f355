/* SPDX-License-Identifier: GPL-2.0 */
/* Why a command was refused, and where. */
#ifndef _HIST_ERROR_H
#define _HIST_ERROR_H

#include <linux/errno.h>
#include <linux/stringify.h>
#include <linux/types.h>

#define HIST_PREFIX "hist:"

/**
 * struct hist_error - the outcome of a command
 * @command: the whole of it, from %HIST_PREFIX on
 * @why: the message, or NULL. The error log keeps this pointer, so it is static.
 * @column: of the caret in @command
 * @logged: the tracing core has written to the error log itself
 */
struct hist_error {
	const char *command;
	const char **why;
	unsigned int column;
	bool logged;
};

void hist_blame(struct hist_error *error, const char **why, const char *word);

/* Notes @message with a caret at the text @word, or at the start for NULL. Gives @code. */
#define hist_fail(error, code, word, message) ({	\
	static const char *why = message;		\
							\
	hist_blame(error, &why, word);			\
	code;						\
})

#define hist_refuse(error, word, message) hist_fail(error, -EINVAL, word, message)

/* The value of a limit, for a message */
#define HIST_LIMIT(name) __stringify(HIST_##name)

#endif /* _HIST_ERROR_H */

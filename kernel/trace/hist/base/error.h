/* SPDX-License-Identifier: GPL-2.0 */
/* Records why a command was refused, and which part of its text is to blame. */
#ifndef _HIST_ERROR_H
#define _HIST_ERROR_H

#include <linux/errno.h>
#include <linux/stringify.h>
#include <linux/types.h>

#define HIST_PREFIX "hist:"

/**
 * struct hist_error - a command, and the reason if it is refused
 * @command: the text of the whole command, beginning with %HIST_PREFIX
 * @why: points to the message, or is NULL. The kernel's error log keeps this pointer, so
 *	what it points to must be static.
 * @column: where in @command the error log puts its caret
 * @logged: whether the tracing core has already written to the error log, as for a bad filter
 */
struct hist_error {
	const char *command;
	const char **why;
	unsigned int column;
	bool logged;
};

void hist_blame(struct hist_error *error, const char **why, const char *word);

/*
 * Records @message in @error, and evaluates to @code. The caret goes where the command has
 * the text @word, or at its start if @word is NULL.
 */
#define hist_fail(error, code, word, message) ({	\
	static const char *why = message;		\
							\
	hist_blame(error, &why, word);			\
	code;						\
})

#define hist_refuse(error, word, message) hist_fail(error, -EINVAL, word, message)

/* Turns the limit HIST_@name into a string literal, for use in a message. */
#define HIST_LIMIT(name) __stringify(HIST_##name)

#endif /* _HIST_ERROR_H */

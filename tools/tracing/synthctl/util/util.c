// SPDX-License-Identifier: GPL-2.0
/* Formatted strings, and the cause of the last failure. */
#include <errno.h>
#include <stdarg.h>

#include "cmd/report_options.h"
#include "util/text.h"
#include "util/util.h"

static char cause[1024];

void *must(void *allocated)
{
	if (!allocated)
		errx(1, "out of memory");
	return allocated;
}

char *must_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return must(text);
}

void report_set_error(const char *format, ...)
{
	char raw[sizeof(cause)], *safe;
	int saved_errno = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	/* Messages quote the input, and go to a terminal. */
	safe = text_printable(raw);
	snprintf(cause, sizeof(cause), "%s", safe);
	free(safe);
	errno = saved_errno;
}

/**
 * report_error() - why the last call failed
 *
 * Return: one line without a newline, safe to print.
 */
const char *report_error(void)
{
	return cause;
}

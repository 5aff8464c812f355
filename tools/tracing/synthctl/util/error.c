// SPDX-License-Identifier: GPL-2.0
/* The cause of the last failure. */
#include <errno.h>
#include <stdarg.h>

#include "util/error.h"
#include "util/text.h"
#include "util/util.h"

static char cause[1024];

void set_last_error(const char *format, ...)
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
 * last_error() - why the last call failed
 *
 * Return: one line without a newline, safe to print.
 */
const char *last_error(void)
{
	return cause;
}

// SPDX-License-Identifier: GPL-2.0
/* Allocation that cannot fail. */
#include <stdarg.h>

#include "util/util.h"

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

/* A whole file of text, as those of /proc are; or NULL. The caller frees it. */
char *read_text(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t size = 0;

	if (!file)
		return NULL;
	if (getdelim(&text, &size, '\0', file) < 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

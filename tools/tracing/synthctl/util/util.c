// SPDX-License-Identifier: GPL-2.0
/* Allocation that cannot fail, and whole files of the kernel. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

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

/**
 * read_at() - read a whole file of text
 * @folder: a descriptor of the folder that @path starts from, or AT_FDCWD
 * @path: the file
 * @read_write: open it for writing too, which makes hist_drain drain
 *
 * Return: the text, to be freed; or NULL with errno set. That is EIO, whatever the cause,
 * once part of the file has been read, since a drain cannot be tried again then.
 */
char *read_at(int folder, const char *path, bool read_write)
{
	int error, fd = openat(folder, path, (read_write ? O_RDWR : O_RDONLY) | O_CLOEXEC);
	char *text = NULL;
	size_t size = 0;
	ssize_t length;
	FILE *file;

	if (fd < 0)
		return NULL;
	file = must(fdopen(fd, "r"));
	length = getdelim(&text, &size, '\0', file);
	error = ferror(file) ? errno : 0;
	fclose(file);
	if (!error && length > 0)
		return text;
	free(text);
	errno = length > 0 ? EIO : error;
	return error ? NULL : must_copy("");
}

/* A whole file of text, as those of /proc are; NULL if it is empty or unreadable. To be freed. */
char *read_text(const char *path)
{
	char *text = read_at(AT_FDCWD, path, false);

	if (text && *text)
		return text;
	free(text);
	return NULL;
}

/* Appends @text in one write, or with NULL truncates. Returns 0, or -1 with errno set. */
int write_at(int folder, const char *path, const char *text)
{
	int error, fd = openat(folder, path, O_WRONLY | (text ? O_APPEND : O_TRUNC) | O_CLOEXEC);

	if (fd < 0)
		return -1;
	error = text && write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	errno = error;
	return error ? -1 : 0;
}

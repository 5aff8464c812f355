/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory allocation and small helpers for strings. The must*() functions end the program
 * when memory runs out, so their callers need not check.
 */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define countof(array) (sizeof(array) / sizeof(*(array)))

char *read_text(const char *path);
char *read_at(int folder, const char *path, bool read_write);
int write_at(int folder, const char *path, const char *text);

char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * Returns @allocated, unless it is NULL. This is not inline because clang's analyzer
 * does not understand autofree, and would report a leak at each use.
 */
void *must(void *allocated) __attribute__((returns_nonnull));

static inline void *must_zalloc(size_t nr, size_t size)
{
	return must(calloc(nr ?: 1, size));
}

static inline void free_pointee(void *pointer)
{
	free(*(void **)pointer);
}

/* Marks a pointer variable whose memory is freed when the variable goes out of scope. */
#define autofree __attribute__((cleanup(free_pointee)))

/* Returns a copy of @text, or NULL if @text is NULL. */
static inline char *must_copy(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

/*
 * Makes room for one more element in an array that has @nr. The array doubles whenever
 * @nr is a power of two, so nothing but this function may have allocated it.
 */
static inline void *must_grow(void *array, size_t nr, size_t size)
{
	if (nr & (nr - 1))
		return array;
	return must(reallocarray(array, nr ? 2 * nr : 1, size));
}

/* Returns what follows @prefix, or NULL if @text does not start with it. */
static inline char *skip_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : (char *)text + length;
}

#define BLANKS " \t\r\n"

static inline char *skip_blanks(const char *text)
{
	return (char *)text + strspn(text, BLANKS);
}

/* Cuts the blanks off the end, and returns how many there were. */
static inline size_t trim_end(char *text)
{
	size_t full = strlen(text), length = full;

	while (length && strchr(BLANKS, text[length - 1]))
		length--;
	text[length] = '\0';
	return full - length;
}

#endif /* UTIL_UTIL_H */

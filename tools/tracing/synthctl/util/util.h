/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that cannot fail, and small helpers for strings. */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define countof(array) (sizeof(array) / sizeof(*(array)))

char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Not inline: clang's analyzer knows nothing of autofree, and would see a leak in each use. */
void *must(void *allocated) __attribute__((returns_nonnull));

static inline void *must_zalloc(size_t nr, size_t size)
{
	return must(calloc(nr ?: 1, size));
}

static inline void free_pointee(void *pointer)
{
	free(*(void **)pointer);
}

/* A pointer that is freed when it goes out of scope. */
#define autofree __attribute__((cleanup(free_pointee)))

/* A copy of NULL is NULL. */
static inline char *must_copy(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

/* Makes room for one more in an array of @nr that only this function has allocated. */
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

// SPDX-License-Identifier: GPL-2.0
/* The kernel's glob_match() is not in every kernel, needs a NUL, and is not in synthctl. */
#include <linux/stddef.h>

#include "glob.h"

/*
 * @set follows a '['. Returns what follows its ']', or NULL if there is none. The first member
 * may itself be a ']'.
 */
static const char *search_set(const char *set, u8 byte, bool *found)
{
	bool wanted = *set != '!', inside = false;

	if (!wanted)
		set++;
	do {
		bool is_range = set[0] && set[1] == '-' && set[2] != ']';
		u8 first = set[0], last = set[is_range ? 2 : 0];

		if (!last)
			return NULL;
		inside |= byte >= first && byte <= last;
		set += is_range ? 3 : 1;
	} while (*set != ']');
	*found = inside == wanted;
	return set + 1;
}

/* Returns the rest of @pattern if its first element takes @byte, which is not 0; or NULL. */
static const char *take(const char *pattern, char byte)
{
	const char *rest;
	bool found;

	if (*pattern == '?')
		return pattern + 1;
	if (*pattern == '[') {
		rest = search_set(pattern + 1, byte, &found);
		if (rest)
			return found ? rest : NULL;
	}
	if (*pattern == '\\')
		pattern++;
	return *pattern == byte ? pattern + 1 : NULL;
}

/**
 * hist_glob_matches - match a whole string
 * @pattern: the wildcards. A backslash makes the next character literal.
 * @string: has no NUL
 * @length: of @string
 *
 * After a mismatch it is enough to let the last star take one more byte, so the time is at
 * most the product of the two lengths.
 *
 * Return: whether it matches.
 */
bool hist_glob_matches(const char *pattern, const char *string, size_t length)
{
	const char *after_star = NULL;
	size_t done = 0, star_end = 0;

	for (;;) {
		if (*pattern == '*') {
			after_star = ++pattern;
			if (!*pattern)
				return true;
			star_end = done;
			continue;
		}
		/* A backslash at the very end stands for nothing. */
		if (done == length)
			return !pattern[*pattern == '\\'];
		pattern = take(pattern, string[done++]);
		if (pattern)
			continue;
		if (!after_star)
			return false;
		pattern = after_star;
		done = ++star_end;
	}
}

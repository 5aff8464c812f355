/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Strings and lists of strings for parsing a command line and planning a measurement.
 * Nobody frees them: they last until the program ends. Code that runs again and again
 * during a measurement must therefore not make any.
 */
#ifndef UTIL_WORDS_H
#define UTIL_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "util/util.h"

#define EXIT_USAGE 2

/* A list of strings. A zeroed struct is an empty list. */
struct words {
	const char **at;
	size_t nr;
};

void *until_exit(void *allocated);

/* Like sprintf(), into a string that lasts until the program ends. */
#define textf(...) ((char *)until_exit(must_format(__VA_ARGS__)))

/*
 * Print a message and end the program: die() after a failure, and misuse() after wrong
 * usage. They undo nothing, so use them only before a plan is carried out.
 */
#define die(...)	errx(EXIT_FAILURE, "%s", printable(textf(__VA_ARGS__)))
#define misuse(...)	errx(EXIT_USAGE, "%s", printable(textf(__VA_ARGS__)))

void words_add(struct words *words, const char *word);
bool words_have(const struct words *words, const char *word);
const char *words_after(const struct words *words, const char *prefix);
struct words words_split(const char *text, const char *separators);
struct words words_names(const char *text);
const char *words_join(const struct words *words, const char *between);
const char *words_nearest(const struct words *words, const char *typed);

bool is_name(const char *text);
bool parse_unsigned(const char *text, uint64_t max, uint64_t *value);
const char *printable(const char *text);
const char *shell_quoted(const char *text);

#endif /* UTIL_WORDS_H */

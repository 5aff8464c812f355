// SPDX-License-Identifier: GPL-2.0
/* Lists of words, and the names nearest to a mistyped one. */
#include <ctype.h>
#include <errno.h>
#include <sys/param.h>

#include "util/text.h"
#include "util/words.h"

#define NAME_CHARACTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define MAX_COMPARED	128
#define MAX_SUGGESTIONS	4

/* Takes over memory from malloc(), for good. */
void *until_exit(void *allocated)
{
	static void **kept;
	static size_t nr;

	kept = must_grow(kept, nr, sizeof(*kept));
	kept[nr++] = must(allocated);
	return allocated;
}

/* Lists are copied by value, so an array that is outgrown stays valid too. */
void words_add(struct words *words, const char *word)
{
	if (!(words->nr & (words->nr - 1))) {
		const char **larger = until_exit(calloc(2 * words->nr ?: 1, sizeof(*larger)));

		if (words->nr)
			memcpy(larger, words->at, words->nr * sizeof(*larger));
		words->at = larger;
	}
	words->at[words->nr++] = word;
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->nr; i++)
		if (!strcmp(words->at[i], word))
			return true;
	return false;
}

/* The rest of the first word that starts with @prefix, or NULL. */
const char *words_after(const struct words *words, const char *prefix)
{
	for (size_t i = 0; i < words->nr; i++)
		if (skip_prefix(words->at[i], prefix))
			return skip_prefix(words->at[i], prefix);
	return NULL;
}

/* The parts of @text, without blanks around them and without empty ones. @text may be NULL. */
struct words words_split(const char *text, const char *separators)
{
	char *rest = until_exit(strdup(text ?: ""));
	struct words words = {};

	while (rest) {
		char *word = skip_blanks(strsep(&rest, separators));

		trim_end(word);
		if (*word)
			words_add(&words, word);
	}
	return words;
}

/* The identifiers in @text. */
struct words words_names(const char *text)
{
	struct words names = {};

	while (*text) {
		size_t length = strspn(text, NAME_CHARACTERS);

		if (length && !isdigit((unsigned char)*text))
			words_add(&names, until_exit(strndup(text, length)));
		text += length ?: 1;
	}
	return names;
}

const char *words_join(const struct words *words, const char *between)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < words->nr; i++)
		fprintf(out, "%s%s", i ? between : "", words->at[i]);
	fclose(out);
	return until_exit(text);
}

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[MAX_COMPARED + 1], width = strnlen(b, MAX_COMPARED);

	for (size_t j = 0; j <= width; j++)
		row[j] = j;
	for (size_t i = 0; a[i]; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= width; j++) {
			size_t replaced = diagonal + !!strncasecmp(a + i, b + j - 1, 1);

			diagonal = row[j];
			row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[width];
}

/* What precedes a colon, an event's system, is easily left out or mistaken. */
static const char *last_part(const char *name)
{
	return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

/* Returns "; did you mean A, B?", or "" if no word is near. */
const char *words_nearest(const struct words *words, const char *typed)
{
	const char *wanted = last_part(typed);
	size_t limit = MIN(strlen(wanted) / 3 + 1, 4);
	struct words near = {};

	for (size_t distance = 0; distance <= limit; distance++) {
		for (size_t i = 0; i < words->nr && near.nr < MAX_SUGGESTIONS; i++) {
			const char *name = last_part(words->at[i]);
			bool part = distance == limit && strcasestr(name, wanted);

			if ((part || edit_distance(name, wanted) == distance) &&
			    !words_have(&near, words->at[i]))
				words_add(&near, words->at[i]);
		}
	}
	return near.nr ? textf("; did you mean %s?", words_join(&near, ", ")) : "";
}

bool is_name(const char *text)
{
	return *text && !isdigit((unsigned char)*text) && !text[strspn(text, NAME_CHARACTERS)];
}

/* Is all of @text a decimal number up to @max? */
bool parse_unsigned(const char *text, uint64_t max, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 10);
	return isdigit((unsigned char)*text) && !*end && !errno && *value <= max;
}

/* Safe for a terminal. Line ends stay. */
const char *printable(const char *text)
{
	char *rest = until_exit(strdup(text));
	struct words lines = {};

	while (rest)
		words_add(&lines, until_exit(text_printable(strsep(&rest, "\n"))));
	return words_join(&lines, "\n");
}

/* One word for any POSIX shell. */
const char *shell_quoted(const char *text)
{
	struct words parts = {};
	char *rest = until_exit(strdup(text));

	if (*text && !text[strspn(text, NAME_CHARACTERS "/.,:+-")])
		return rest;
	while (rest)
		words_add(&parts, strsep(&rest, "'"));
	return textf("'%s'", words_join(&parts, "'\\''"));
}

// SPDX-License-Identifier: GPL-2.0
/* The words of an SQL statement. Case does not matter in those of the language itself. */
#include <ctype.h>

#include "cmd/sql_words.h"
#include "util/text.h"

#define KEYWORDS "select from join on where as cast"

/* Ends the program. */
void sql_blame(struct sql_word word, const char *why)
{
	const char *before = printable(textf("%.*s", (int)(word.at - word.statement),
					     word.statement));

	die("%s\n  %s\n  %*s^", why, word.statement, (int)text_width(before), "");
}

void sql_unexpected(struct sql_word word, const char *wanted)
{
	sql_blame(word, *word.text ? textf("expected %s, not '%s'", wanted, word.text) :
				     textf("expected %s, but the statement ends", wanted));
}

/* A backslash lets a field have the name of a keyword. */
static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '\\' || c & 0x80;
}

static struct sql_word word_at(const char *statement, const char *text)
{
	struct words pairs = words_split("== != <> <= >= && ||", " ");
	struct sql_word word = { statement, skip_blanks(text) };
	const char *end = word.at;

	if (*end == '"' || *end == '\'') {
		end = strchr(end + 1, *end);
		if (!end)
			sql_blame(word, "this quote is not closed");
		end++;
	} else if (is_in_name(*end)) {
		while (is_in_name(*end))
			end++;
	} else if (*end) {
		end += words_have(&pairs, textf("%.2s", end)) ? 2 : 1;
	}
	word.text = textf("%.*s", (int)(end - word.at), word.at);
	return word;
}

struct sql_word sql_first(const char *statement)
{
	return word_at(statement, statement);
}

struct sql_word sql_take(struct sql_word *next)
{
	struct sql_word word = *next;

	*next = word_at(word.statement, word.at + strlen(word.text));
	return word;
}

/* Is @word one of @choices, which have blanks between them? */
bool sql_is(struct sql_word word, const char *choices)
{
	struct words list = words_split(choices, " ");

	for (size_t i = 0; i < list.nr; i++)
		if (!strcasecmp(word.text, list.at[i]))
			return true;
	return false;
}

bool sql_accept(struct sql_word *next, const char *choices)
{
	if (!sql_is(*next, choices))
		return false;
	sql_take(next);
	return true;
}

void sql_expect(struct sql_word *next, const char *text)
{
	if (!sql_accept(next, text))
		sql_unexpected(*next, is_name(text) ? text : textf("'%s'", text));
}

/* @what tells the user what was expected, if no name comes. */
struct sql_word sql_take_name(struct sql_word *next, const char *what)
{
	struct words parts = words_split(next->text, "\\");
	struct sql_word word;

	if (!is_in_name(*next->text) || sql_is(*next, KEYWORDS))
		sql_unexpected(*next, what);
	word = sql_take(next);
	word.text = words_join(&parts, "");
	return word;
}

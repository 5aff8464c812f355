/* SPDX-License-Identifier: GPL-2.0 */
/* Going through the words of an SQL statement, and pointing at the one that is wrong. */
#ifndef CMD_SQL_WORDS_H
#define CMD_SQL_WORDS_H

#include "util/words.h"

/* A word is a name, a number, a quoted string or an operator. It is empty at the end. */
struct sql_word {
	const char *statement;
	const char *at;
	const char *text;
};

struct sql_word sql_first(const char *statement);
/* Each of these moves @next on, if it takes the word. */
struct sql_word sql_take(struct sql_word *next);
struct sql_word sql_take_name(struct sql_word *next, const char *what);
bool sql_accept(struct sql_word *next, const char *choices);
void sql_expect(struct sql_word *next, const char *text);

bool sql_is(struct sql_word word, const char *choices);
void sql_blame(struct sql_word word, const char *why) __attribute__((noreturn));
void sql_unexpected(struct sql_word word, const char *wanted) __attribute__((noreturn));

#endif /* CMD_SQL_WORDS_H */

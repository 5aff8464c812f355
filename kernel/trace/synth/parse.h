/* SPDX-License-Identifier: GPL-2.0 */
/* Parses the text of a definition into a struct synth_def. This also builds on the host. */
#ifndef _SYNTH_PARSE_H
#define _SYNTH_PARSE_H

#include <linux/string.h>

#include "def.h"

enum synth_error {
	SYNTH_ERR_NONE,
	SYNTH_ERR_FORM,
	SYNTH_ERR_SYSTEM,
	SYNTH_ERR_NAME,
	SYNTH_ERR_EXISTS,
	SYNTH_ERR_TOO_MANY,
	SYNTH_ERR_UNSIGNED,
	SYNTH_ERR_NO_NAME,
	SYNTH_ERR_TYPE,
	SYNTH_ERR_LENGTH,
	SYNTH_NR_ERRORS
};

extern const char *synth_error_text[SYNTH_NR_ERRORS];

/* A piece of a command. It points into the command's text, and so does not end in a NUL. */
struct synth_word {
	const char *text;
	size_t len;
};

/**
 * struct synth_command - the state of parsing one definition
 * @text: the command, from its first word on
 * @name: the event's name within @text. The fields follow it.
 * @error: why the command was refused
 * @column: where in @text the error log puts its caret
 */
struct synth_command {
	const char *text;
	struct synth_word name;
	enum synth_error error;
	unsigned int column;
};

int synth_parse_name(struct synth_command *cmd, const char *text, bool prefixed);
int synth_parse_fields(struct synth_command *cmd, struct synth_def **result);
void synth_blame(struct synth_command *cmd, enum synth_error error, struct synth_word word);
struct synth_word synth_first_word(const char *text);
bool synth_is_number_type(const char *type);

static inline bool synth_word_is(struct synth_word word, const char *text)
{
	return !strncmp(text, word.text, word.len) && !text[word.len];
}

#endif /* _SYNTH_PARSE_H */

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A list of command lines, each of the form "[NAME:] [synthctl] WORD...". Quotes, backslashes
 * and comments work as in the shell, but nothing is expanded.
 */
#ifndef READ_COMMAND_LIST_H
#define READ_COMMAND_LIST_H

#include <stddef.h>

#define MAX_LISTED_COMMANDS	64
#define MAX_LIST_BYTES		65536

/**
 * struct listed_command - one line
 * @name: its NAME, or else its words with blanks between them
 * @words: at least one, and then NULL
 * @nr_words: their number
 */
struct listed_command {
	char *name;
	char **words;
	size_t nr_words;
};

/* Zeroed, it is empty. No two commands have the same name. */
struct command_list {
	struct listed_command at[MAX_LISTED_COMMANDS];
	size_t nr;
};

/* Both add to @list. They return 0, or -1 with some commands added. */
int command_list_parse(struct command_list *list, const char *text);
int command_list_read(struct command_list *list, const char *path);
void command_list_clear(struct command_list *list);

#endif /* READ_COMMAND_LIST_H */

// SPDX-License-Identifier: GPL-2.0
/* libFuzzer on what serve parses. A list that is accepted must read the same once it is quoted. */
#include "read/command_list.h"
#include "serve/address.h"
#include "util/util.h"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

static void put_quoted(FILE *out, const char *word, const char *after)
{
	fputc('\'', out);
	for (; *word; word++) {
		/* So that no blanks and line end can follow a backslash. */
		if (*word == '\'' || *word == '\\')
			fprintf(out, "'\\%c'", *word);
		else
			fputc(*word, out);
	}
	fprintf(out, "'%s", after);
}

static void check_round_trip(const struct listed_command *command)
{
	autofree char *line = NULL;
	struct command_list again = {};
	size_t size;
	FILE *out = must(open_memstream(&line, &size));

	fputs("name: ", out);
	for (size_t i = 0; i < command->nr_words; i++)
		put_quoted(out, command->words[i], " \\\r\n");
	fclose(out);
	if (command_list_parse(&again, line) || again.nr != 1 ||
	    again.at->nr_words != command->nr_words || command->words[command->nr_words])
		abort();
	for (size_t i = 0; i < command->nr_words; i++)
		if (strcmp(again.at->words[i], command->words[i]))
			abort();
	command_list_clear(&again);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	autofree char *text = must(strndup((const char *)data, size));
	struct command_list list = {};
	struct address address;

	if (!command_list_parse(&list, text))
		for (size_t i = 0; i < list.nr; i++)
			check_round_trip(&list.at[i]);
	command_list_clear(&list);
	if (!address_parse(&address, text)) {
		if (!*address.host || !*address.port)
			abort();
		free(address.host);
		free(address.port);
	}
	return 0;
}

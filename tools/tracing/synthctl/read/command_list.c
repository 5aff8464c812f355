// SPDX-License-Identifier: GPL-2.0
/* wordexp() would expand variables and patterns, and refuse the '<' and '&' of a filter. */
#include "read/command_list.h"
#include "util/error.h"
#include "util/util.h"

#define UTF8_BOM	"\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"

struct scanner {
	const char *at;
	size_t line;
};

/* Steps over the end of a line, if there is one at @at. */
static bool skip_line_end(struct scanner *scanner, const char *at)
{
	if (*at != '\r' && *at != '\n')
		return false;
	scanner->at = at + (skip_prefix(at, "\r\n") ? 2 : 1);
	scanner->line++;
	return true;
}

/* Blanks that are left after the backslash cannot be seen, so they make no difference. */
static bool skip_continuation(struct scanner *scanner)
{
	const char *at = scanner->at;

	return *at == '\\' && skip_line_end(scanner, at + 1 + strspn(at + 1, " \t"));
}

/* Returns whether the line has another word. */
static bool find_word(struct scanner *scanner)
{
	do
		scanner->at += strspn(scanner->at, " \t");
	while (skip_continuation(scanner));
	if (*scanner->at == '#')
		scanner->at += strcspn(scanner->at, "\r\n");
	return !strchr("\r\n", *scanner->at);
}

static int copy_word(struct scanner *scanner, FILE *out)
{
	char quote = 0;

	while (!strchr(quote ? "\r\n" : BLANKS, *scanner->at)) {
		char c = *scanner->at;

		if (skip_continuation(scanner))
			continue;
		if (!quote && skip_prefix(scanner->at, NO_BREAK_SPACE))
			return fail("there is a no-break space, U+00A0");
		scanner->at++;
		if (quote ? c == quote : c == '\'' || c == '"')
			quote = quote ? 0 : c;
		else if (c == '\\' && quote != '\'' && *scanner->at &&
			 (!quote || strchr("\"\\$`", *scanner->at)))
			fputc(*scanner->at++, out);
		else
			fputc(c, out);
	}
	return quote ? fail("a %c is not closed", quote) : 0;
}

static void add_word(struct listed_command *command, char *word)
{
	command->words = must(reallocarray(command->words, command->nr_words + 2, sizeof(word)));
	command->words[command->nr_words++] = word;
	command->words[command->nr_words] = NULL;
}

static int read_word(struct scanner *scanner, struct listed_command *command)
{
	autofree char *word = NULL;
	size_t size;
	FILE *out = must(open_memstream(&word, &size));
	int status = copy_word(scanner, out);

	fclose(out);
	if (!command->nr_words && !command->name && size > 1 && word[size - 1] == ':')
		command->name = must(strndup(word, size - 1));
	else if (command->nr_words || strcmp(word, "synthctl"))
		add_word(command, must_copy(word));
	return status;
}

static void name_by_words(struct listed_command *command)
{
	size_t size;
	FILE *out = must(open_memstream(&command->name, &size));

	for (size_t i = 0; i < command->nr_words; i++)
		fprintf(out, "%s%s", i ? " " : "", command->words[i]);
	fclose(out);
}

static int read_command(struct scanner *scanner, struct command_list *list)
{
	struct listed_command *command = &list->at[list->nr];

	if (list->nr == MAX_LISTED_COMMANDS)
		return fail("there are more than %d measurements", MAX_LISTED_COMMANDS);
	list->nr++;
	while (find_word(scanner))
		if (read_word(scanner, command))
			return -1;
	if (!command->nr_words)
		return fail("a measurement is missing, such as 'latency runq'");
	if (!command->name)
		name_by_words(command);
	for (const struct listed_command *other = list->at; other < command; other++)
		if (!strcmp(other->name, command->name))
			return fail("two measurements are called '%s'", command->name);
	return 0;
}

int command_list_parse(struct command_list *list, const char *text)
{
	struct scanner scanner = { skip_prefix(text, UTF8_BOM) ?: text, 1 };

	do {
		if (find_word(&scanner) && read_command(&scanner, list))
			return fail("line %zu: %s", scanner.line, last_error());
	} while (skip_line_end(&scanner, scanner.at));
	return 0;
}

static int parse_stream(struct command_list *list, FILE *file)
{
	autofree char *text = must_zalloc(MAX_LIST_BYTES + 2, 1);
	size_t size = fread(text, 1, MAX_LIST_BYTES + 1, file);

	if (ferror(file))
		return fail("%m");
	if (strlen(text) < size)
		return fail("it has a NUL byte, so it is binary or UTF-16, and not UTF-8");
	if (size > MAX_LIST_BYTES)
		return fail("it is larger than the limit of %d bytes", MAX_LIST_BYTES);
	return command_list_parse(list, text);
}

int command_list_read(struct command_list *list, const char *path)
{
	FILE *file = fopen(path, "re");
	int status;

	if (!file)
		return fail("%s: %m", path);
	status = parse_stream(list, file);
	fclose(file);
	return status ? fail("%s: %s", path, last_error()) : 0;
}

void command_list_clear(struct command_list *list)
{
	for (struct listed_command *command = list->at; command < list->at + list->nr; command++) {
		for (size_t i = 0; i < command->nr_words; i++)
			free(command->words[i]);
		free(command->words);
		free(command->name);
	}
	*list = (struct command_list){};
}

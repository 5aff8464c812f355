// SPDX-License-Identifier: GPL-2.0
/*
 * The one loop that parses a command line. It first gathers the argument of each option,
 * joining those that are repeated, and then has each option's row check and store it.
 */
#include <getopt.h>

#include "cmd/arguments.h"
#include "cmd/options.h"

/* What getopt_long() returns for an operand, and for the long name of the first row. */
#define OPERAND		1
#define FIRST_ROW	0x100

/**
 * struct parser - the state of one command line
 * @subcommand: its CMD_* bits
 * @title: the subcommand's name, for messages
 * @letters: its short options, for getopt_long()
 * @names: its long options, for getopt_long()
 * @given: for each row of the table, the argument so far. It is NULL if the option has
 *	not been seen, and "" for an option that takes no argument.
 */
struct parser {
	unsigned int subcommand;
	const char *title;
	const char *letters;
	struct option *names;
	const char **given;
};

static void parser_init(struct parser *parser)
{
	size_t nr_rows = 0, nr = 0;

	while (option_specs[nr_rows].name)
		nr_rows++;
	parser->given = until_exit(calloc(nr_rows + 1, sizeof(*parser->given)));
	parser->names = until_exit(calloc(nr_rows + 1, sizeof(*parser->names)));
	/* Operands come back in their order, and the messages are left to us. */
	parser->letters = "-:";
	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		if (!option_is_for(spec, parser->subcommand))
			continue;
		parser->names[nr++] = (struct option){
			spec->name, spec->argument ? required_argument : no_argument, NULL,
			FIRST_ROW + (spec - option_specs),
		};
		if (spec->letter)
			parser->letters = textf("%s%c%s", parser->letters, spec->letter,
						spec->argument ? ":" : "");
	}
}

/* Returns the row for a value of getopt_long(), or NULL if there is none. */
static const struct option_spec *spec_of(int value)
{
	if (value >= FIRST_ROW)
		return &option_specs[value - FIRST_ROW];
	for (const struct option_spec *spec = option_specs; spec->name; spec++)
		if (value && spec->letter == value)
			return spec;
	return NULL;
}

static const struct option_spec *spec_named(const char *name, unsigned int subcommand)
{
	for (const struct option_spec *spec = option_specs; spec->name; spec++)
		if (option_is_for(spec, subcommand) && !strcmp(spec->name, name))
			return spec;
	return NULL;
}

/* The long names, with their dashes, that @subcommand offers and that start with @prefix. */
static struct words names_for(unsigned int subcommand, const char *prefix)
{
	struct words names = {};

	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		const char *name = textf("--%s", spec->name);

		if (spec->help && option_is_for(spec, subcommand) && skip_prefix(name, prefix) &&
		    !words_have(&names, name))
			words_add(&names, name);
	}
	return names;
}

/* The user has @typed the option called @name, which only other subcommands take. */
static void refuse_foreign(const struct parser *parser, const char *typed, const char *name)
{
	if (spec_named(name, parser->subcommand & ~CMD_TOP))
		misuse("%s does not go with top", typed);
	for (const struct option_spec *spec = option_specs; spec->name; spec++)
		if (spec->advice_for & parser->subcommand && !strcmp(spec->name, name))
			misuse("%s does not go with %s; %s", typed, parser->title, spec->advice);
	misuse("%s does not go with %s", typed, parser->title);
}

static void refuse_letter(const struct parser *parser, int letter)
{
	if (spec_of(letter))
		refuse_foreign(parser, textf("-%c", letter), spec_of(letter)->name);
	misuse("there is no option -%c%s", letter,
	       parser->subcommand & CMD_MEASURING ? "; a COMMAND goes after --" : "");
}

static void refuse_name(const struct parser *parser, const char *word)
{
	const char *typed = until_exit(strndup(word, strcspn(word, "=")));
	struct words longer = names_for(parser->subcommand, typed);
	struct words own = names_for(parser->subcommand, ""), all = names_for(CMD_ANY, "");

	if (words_have(&all, typed))
		refuse_foreign(parser, typed, skip_prefix(typed, "--"));
	if (longer.nr > 1)
		misuse("%s is ambiguous; did you mean %s?", typed, words_join(&longer, ", "));
	if (*words_nearest(&own, typed) || !*words_nearest(&all, typed))
		misuse("there is no option %s%s", typed, words_nearest(&own, typed));
	misuse("there is no option %s%s That does not go with %s", typed,
	       words_nearest(&all, typed), parser->title);
}

/* Explains why getopt_long() returned @result at @word, and ends the program. */
static void refuse(const struct parser *parser, int result, const char *word)
{
	if (result == ':')
		misuse("%s needs an argument", word);
	if (optopt >= FIRST_ROW)
		misuse("--%s takes no argument", spec_of(optopt)->name);
	if (optopt)
		refuse_letter(parser, optopt);
	refuse_name(parser, word);
}

static void gather(struct parser *parser, const struct option_spec *spec, const char *text)
{
	const char **given;

	if (spec->same_as) {
		text = spec->implied ?: text;
		spec = spec_named(spec->same_as, parser->subcommand);
	}
	/* That is what remains of -p $(pidof NAME) if there is no such process. */
	if (spec->takes_ids && *text == '-')
		misuse("-%c needs an id, and '%s' follows it", spec->letter, text);
	given = &parser->given[spec - option_specs];
	if (!*given || !strcmp(*given, text))
		*given = text;
	else if (spec->join)
		*given = spec->join(*given, text);
	else
		misuse("%s is given twice, as '%s' and as '%s'",
		       spec->letter ? textf("-%c (--%s)", spec->letter, spec->name) :
				      textf("--%s", spec->name), *given, text);
}

static void store(struct arguments *arguments, const struct option_spec *spec, const char *text)
{
	void *member = (char *)arguments + spec->member;

	if (spec->set)
		spec->set(arguments, text);
	else if (spec->argument)
		*(const char **)member = text;
	else
		*(bool *)member = true;
}

static void check_target(const struct options *options)
{
	int kinds = options->all + (options->pids || options->tids) + !!options->user;

	if (kinds + !!options->cgroup + !!options->unit > 1)
		misuse("choose one kind of target: -a, -p and -t, -u, -G, or --unit");
}

static bool continues_ids(const struct option_spec *previous, const char *operand)
{
	return previous && previous->takes_ids && *operand &&
	       !operand[strspn(operand, "0123456789,")];
}

/**
 * arguments_parse() - parse the command line of a subcommand
 * @arguments: receives the result. It points into itself, so it must not be copied.
 * @subcommand: its CMD_* bit, and CMD_TOP as well for the live view
 * @argc: the number of words in @argv
 * @argv: the subcommand's name and the words after it
 *
 * Wrong usage ends the program.
 */
void arguments_parse(struct arguments *arguments, unsigned int subcommand, int argc, char **argv)
{
	struct parser parser = { subcommand, argv[0] };
	const struct option_spec *previous = NULL;
	int value, kept = 0;

	*arguments = (struct arguments){ .measure.report = &arguments->report };
	parser_init(&parser);
	optind = 0;
	while ((value = getopt_long(argc, argv, parser.letters, parser.names, NULL)) != -1) {
		const struct option_spec *spec = spec_of(value);

		arguments->help = spec && spec->letter == 'h';
		if (arguments->help)
			return;
		if (value == OPERAND && continues_ids(previous, optarg))
			spec = previous;
		previous = spec;
		if (value == OPERAND && !spec)
			words_add(&arguments->operands, optarg);
		else if (spec)
			gather(&parser, spec, spec->argument ? optarg : "");
		else
			refuse(&parser, value, argv[optind - 1]);
		while (kept < optind)
			words_add(&arguments->typed, argv[kept++]);
		if (spec && !strcmp(spec->name, "dry-run"))
			arguments->typed.nr--;
	}
	while (kept < argc)
		words_add(&arguments->typed, argv[kept++]);
	/* What follows "--" is a measurement's COMMAND, and to the others more operands. */
	if (subcommand & CMD_MEASURING)
		arguments->measure.command = optind < argc ? argv + optind : NULL;
	else
		while (optind < argc)
			words_add(&arguments->operands, argv[optind++]);
	arguments->measure.operands = arguments->operands;
	for (const struct option_spec *spec = option_specs; spec->name; spec++)
		if (parser.given[spec - option_specs])
			store(arguments, spec, parser.given[spec - option_specs]);
	check_target(&arguments->measure);
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The table of options. Parsing, --help and the shell's completion all read it, so a
 * new option is one row in options.c, and a line in its man page.
 */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include <stddef.h>

#include "util/words.h"

struct arguments;

/* Each subcommand is one bit, so that an option can say which of them take it. */
enum {
	CMD_LATENCY	= 1 << 0,
	CMD_PAIR	= 1 << 1,
	CMD_COUNT	= 1 << 2,
	CMD_SQL		= 1 << 3,
	CMD_SHOW	= 1 << 4,
	CMD_DIFF	= 1 << 5,
	CMD_LIST	= 1 << 6,
	CMD_DEFINE	= 1 << 7,
	CMD_ADD		= 1 << 8,
	CMD_REMOVE	= 1 << 9,
	CMD_CLEAN	= 1 << 10,
	CMD_WHY		= 1 << 11,
	CMD_SERVE	= 1 << 12,
	/* top shows another subcommand, whose bit is set together with this one. */
	CMD_TOP		= 1 << 13,

	CMD_MEASURING	= CMD_WHY | CMD_LATENCY | CMD_PAIR | CMD_COUNT | CMD_SQL,
	CMD_REPORTING	= CMD_MEASURING | CMD_SHOW | CMD_DIFF,
	CMD_ANY		= CMD_TOP - 1,
};

/**
 * struct option_spec - one option
 * @name: the long name, without its dashes. Two rows may share a name if no
 *	subcommand takes both.
 * @letter: the short name, or 0
 * @argument: what the help calls its argument, or NULL if it takes none
 * @takers: the subcommands that take it, as CMD_* bits
 * @help: its description. An option without one is not offered to users.
 * @not_live: top refuses it, even for a subcommand that takes it
 * @takes_ids: numbers that follow its argument belong to it, as in -p $(pidof nginx)
 * @heading: the help prints this above the option, and it holds until the next heading
 * @join: combines the arguments of an option that is repeated. Without it, a second
 *	argument that differs from the first is refused.
 * @set: checks the argument and stores it. It is called once, after any joining.
 * @member: without @set, the offset in &struct arguments of the string that receives
 *	the argument, or of the bool that an option without an argument sets
 * @same_as: the option is another way to write this one, which is then used instead
 * @implied: the argument that it gives to @same_as, if it has none of its own
 * @completes: the kind of name that completion.bash offers for the argument, or NULL
 * @choices: returns the only arguments that are valid, for the help and for completion
 * @advice_for: the subcommands whose refusal of this option ends with @advice
 * @advice: what to use instead
 */
struct option_spec {
	const char *name;
	int letter;
	const char *argument;
	unsigned int takers;
	const char *help;
	bool not_live;
	bool takes_ids;
	const char *heading;
	const char *(*join)(const char *earlier, const char *later);
	void (*set)(struct arguments *arguments, const char *text);
	size_t member;
	const char *same_as;
	const char *implied;
	const char *completes;
	struct words (*choices)(void);
	unsigned int advice_for;
	const char *advice;
};

/* The rows are in the order of the help. The last one has no name. */
extern const struct option_spec option_specs[];

static inline bool option_is_for(const struct option_spec *spec, unsigned int subcommand)
{
	return spec->takers & subcommand && !(spec->not_live && subcommand & CMD_TOP);
}

#endif /* CMD_OPTIONS_H */

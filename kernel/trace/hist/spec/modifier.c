// SPDX-License-Identifier: GPL-2.0
/* The table of modifiers. */
#include <linux/string.h>

#include "modifier.h"

#define GROUPING	(HIST_AS_KEY | HIST_AS_OPERAND)
#define NOT_SUMMED	(GROUPING | HIST_AS_VAR)
#define SUMMED		(HIST_AS_VALUE | HIST_AS_OPERAND)
#define ANYWHERE	(NOT_SUMMED | HIST_AS_VALUE)

const struct hist_modifier hist_modifiers[HIST_NR_MODS] = {
	[HIST_PLAIN]		= { "",			HIST_SHOWS,	 ANYWHERE },
	[HIST_HEX]		= { "hex",		HIST_SHOWS,	 ANYWHERE },
	[HIST_SYM]		= { "sym",		HIST_SHOWS,	 NOT_SUMMED },
	[HIST_SYM_OFFSET]	= { "sym-offset",	HIST_SHOWS,	 NOT_SUMMED },
	[HIST_SYSCALL]		= { "syscall",		HIST_SHOWS,	 NOT_SUMMED },
	[HIST_EXECNAME]		= { "execname",		HIST_SHOWS,	 ANYWHERE },
	[HIST_STACKTRACE]	= { "stacktrace",	HIST_SHOWS,	 NOT_SUMMED },
	[HIST_USECS]		= { "usecs",		HIST_SHOWS,	 ANYWHERE },
	[HIST_LOG2]		= { "log2",		HIST_GROUPS,	 GROUPING },
	[HIST_LOGLIN]		= { "loglin",		HIST_GROUPS,	 GROUPING },
	[HIST_BUCKETS]		= { "buckets",		HIST_GROUPS,	 GROUPING },
	[HIST_PERCENT]		= { "percent",		HIST_COMPARES,	 SUMMED },
	[HIST_GRAPH]		= { "graph",		HIST_COMPARES,	 SUMMED },
	[HIST_MIN]		= { "min",		HIST_SUMMARIZES, HIST_AS_VALUE },
	[HIST_MAX]		= { "max",		HIST_SUMMARIZES, HIST_AS_VALUE },
	[HIST_AVG]		= { "avg",		HIST_SUMMARIZES, HIST_AS_VALUE },
	[HIST_P50]		= { "p50",		HIST_SUMMARIZES, HIST_AS_VALUE, 500 },
	[HIST_P90]		= { "p90",		HIST_SUMMARIZES, HIST_AS_VALUE, 900 },
	[HIST_P99]		= { "p99",		HIST_SUMMARIZES, HIST_AS_VALUE, 990 },
	[HIST_P999]		= { "p999",		HIST_SUMMARIZES, HIST_AS_VALUE, 999 },
	[HIST_DIST]		= { "dist",		HIST_SUMMARIZES, HIST_AS_VALUE },
};

/**
 * hist_modifier_find - look up a modifier
 * @text: what follows the dot
 *
 * For compatibility, three are known by how they start, and "bucket" will do.
 *
 * Return: the modifier, or %HIST_NR_MODS.
 */
enum hist_mod hist_modifier_find(const char *text)
{
	enum hist_mod mod;

	if (strstarts(text, "bucket"))
		return HIST_BUCKETS;
	for (mod = HIST_PLAIN + 1; mod < HIST_NR_MODS; mod++) {
		const struct hist_modifier *known = &hist_modifiers[mod];

		if (known->role == HIST_COMPARES ? strstarts(text, known->name) :
						   !strcmp(text, known->name))
			break;
	}
	return mod;
}

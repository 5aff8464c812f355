/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Modifiers, such as .hex and .p99, which follow a name and a dot. One table says what each
 * does and where it is allowed.
 */
#ifndef _HIST_MODIFIER_H
#define _HIST_MODIFIER_H

#include <linux/bits.h>
#include <linux/types.h>

enum hist_mod {
	HIST_PLAIN,
	HIST_HEX,
	HIST_SYM,
	HIST_SYM_OFFSET,
	HIST_SYSCALL,
	HIST_EXECNAME,
	HIST_STACKTRACE,
	HIST_USECS,
	HIST_LOG2,
	HIST_LOGLIN,
	HIST_BUCKETS,
	HIST_PERCENT,
	HIST_GRAPH,
	HIST_MIN,
	HIST_MAX,
	HIST_AVG,
	HIST_P50,
	HIST_P90,
	HIST_P99,
	HIST_P999,
	HIST_DIST,
	HIST_NR_MODS,
};

/* The places in a command where a term can stand. They are bits, so that they form sets. */
enum hist_place {
	HIST_AS_KEY = BIT(0),
	HIST_AS_VALUE = BIT(1),
	HIST_AS_VAR = BIT(2),
	HIST_AS_OPERAND = BIT(3),
};

/* The kinds of thing that a modifier does. */
enum hist_role {
	/* It changes how the value is shown, as .hex does. */
	HIST_SHOWS,
	/* It puts a range of numbers into one row, as .log2 does. */
	HIST_GROUPS,
	/* It shows a row's sum relative to those of all rows, as .percent does. */
	HIST_COMPARES,
	/* It keeps another statistic in place of the sum, as .max does. */
	HIST_SUMMARIZES,
};

/**
 * struct hist_modifier - one row of the table of modifiers
 * @name: its name, without the dot
 * @role: what it does
 * @places: where it may stand, as a set of enum hist_place
 * @permille: for a quantile, which one it is in thousandths; otherwise 0
 */
struct hist_modifier {
	const char *name;
	enum hist_role role;
	unsigned int places, permille;
};

extern const struct hist_modifier hist_modifiers[HIST_NR_MODS];

enum hist_mod hist_modifier_find(const char *text);

#endif /* _HIST_MODIFIER_H */

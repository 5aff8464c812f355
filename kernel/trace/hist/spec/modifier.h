/* SPDX-License-Identifier: GPL-2.0 */
/* What may follow a field's name and a dot, and where. */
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
	HIST_NR_MODS,
};

/* Where a term stands */
enum hist_place {
	HIST_AS_KEY = BIT(0),
	HIST_AS_VALUE = BIT(1),
	HIST_AS_VAR = BIT(2),
	HIST_AS_OPERAND = BIT(3),
};

/* What a modifier does */
enum hist_role {
	HIST_SHOWS,
	HIST_GROUPS,
	HIST_COMPARES,
	HIST_SUMMARIZES,
};

/**
 * struct hist_modifier - a modifier
 * @name: without its dot
 * @role: what it does
 * @places: where it may stand
 * @permille: of a quantile
 */
struct hist_modifier {
	const char *name;
	enum hist_role role;
	unsigned int places, permille;
};

extern const struct hist_modifier hist_modifiers[HIST_NR_MODS];

enum hist_mod hist_modifier_find(const char *text);

#endif /* _HIST_MODIFIER_H */

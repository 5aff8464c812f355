/* SPDX-License-Identifier: GPL-2.0 */
/* Names the members of a row in JSON, so that no two of one object have the same name. */
#ifndef _HIST_JSON_NAMES_H
#define _HIST_JSON_NAMES_H

#include "../spec/spec.h"

/**
 * struct hist_json_name - the name of a member: TEXT, or TEXT#2 and so on
 * @text: the text; NULL for a value that repeats an earlier one, and so is left out
 * @namesakes: how many members before it in its object have the same name otherwise
 */
struct hist_json_name {
	const char *text;
	unsigned int namesakes;
};

/**
 * struct hist_json_names - the names that all rows of a histogram use
 * @keys: one for each key
 * @values: one for each value
 * @repeated_params: a bit for each parameter of save() that repeats an earlier one
 */
struct hist_json_names {
	struct hist_json_name keys[HIST_MAX_ROW_KEYS], values[HIST_MAX_VALUES];
	u64 repeated_params;
};

/* Returns whether a key's modifier asks for a second member, with a name for its number. */
static inline bool hist_has_label(const struct hist_term *key)
{
	return key->mod == HIST_SYM || key->mod == HIST_SYM_OFFSET ||
	       key->mod == HIST_EXECNAME || key->mod == HIST_SYSCALL;
}

/* Returns what follows a value's name and a dot, or "" if nothing does. */
static inline const char *hist_statistic_name(const struct hist_term *value)
{
	const struct hist_modifier *modifier = &hist_modifiers[value->mod];

	return modifier->role == HIST_SUMMARIZES ? modifier->name : "";
}

void hist_json_find_names(struct hist_json_names *names, const struct hist_spec *spec);

#endif /* _HIST_JSON_NAMES_H */

// SPDX-License-Identifier: GPL-2.0
/* synthctl pair */
#include "cmd/commands.h"
#include "plan/recipe.h"

/* Splits a list of FIELD[=END_FIELD]. */
static void split_sides(const char *list, const char **start, const char **end)
{
	struct words starts = words_split(list, ","), ends = {};

	for (size_t i = 0; i < starts.nr; i++) {
		struct words sides = words_split(starts.at[i], "=");

		if (sides.nr != 1 + !!strchr(starts.at[i], '='))
			misuse("expected FIELD or FIELD=END_FIELD, not '%s'", starts.at[i]);
		starts.at[i] = sides.at[0];
		words_add(&ends, sides.at[sides.nr - 1]);
	}
	*start = starts.nr ? words_join(&starts, ",") : NULL;
	*end = ends.nr ? words_join(&ends, ",") : NULL;
}

/* A pair is a recipe from the command line. */
void pair_plan(struct measurement *m)
{
	const struct options *options = m->options;
	struct recipe recipe = {
		.name = "pair", .is_pair = true, .subject = OF_STARTER, .losses = BOTH_LOSSES,
	};
	struct words by;

	if (options->operands.nr != 2)
		misuse("pair takes START_EVENT END_EVENT; a COMMAND goes after --");
	recipe.starts[0].event = options->operands.at[0];
	recipe.end.event = options->operands.at[1];
	split_sides(options->key, &recipe.starts[0].key, &recipe.end.key);
	split_sides(options->time, &recipe.starts[0].time, &recipe.end.time);
	if (!recipe.end.key)
		misuse("pair needs --key, the field that tells which start an end belongs to");
	by = words_split(recipe.starts[0].key, ",");
	recipe.context = textf("%s,common_pid,cpu", recipe.starts[0].key);
	if (by.nr > MAX_KEYS - 1)
		by.nr = MAX_KEYS - 1;
	recipe.by = words_join(&by, ",");
	pairing_plan(m, &recipe);
}

// SPDX-License-Identifier: GPL-2.0
/* synthctl pair */
#include "cmd/commands.h"
#include "plan/recipe.h"

/**
 * field_lists() - deal out the fields of --key or --time
 * @list: its items are FIELD, FIELD=END_FIELD, or one field for each event with "=" between them
 * @nr_starts: how many of the events are starts. The end follows them, and then the cancels.
 * @nr_events: how many there are in all
 *
 * Return: the list for each event, or NULL for one that the user has given none.
 */
static const char **field_lists(const char *list, size_t nr_starts, size_t nr_events)
{
	const char **lists = until_exit(calloc(nr_events, sizeof(*lists)));
	struct words items = words_split(list, ",");
	size_t nr_given = nr_starts + 1;

	for (size_t i = 0; i < items.nr; i++) {
		struct words sides = words_split(items.at[i], "=");

		if (!sides.nr || strcmp(words_join(&sides, "="), items.at[i]) ||
		    (sides.nr > 2 && sides.nr != nr_starts + 1 && sides.nr != nr_events))
			misuse("expected FIELD, FIELD=END_FIELD or one for each event, not '%s'",
			       items.at[i]);
		if (sides.nr > nr_starts + 1)
			nr_given = nr_events;
		for (size_t e = 0; e < nr_events; e++) {
			size_t side = sides.nr > 2 ? (e < sides.nr ? e : 0) :
						     (e == nr_starts ? sides.nr - 1 : 0);

			lists[e] = lists[e] ? textf("%s,%s", lists[e], sides.at[side]) :
					      sides.at[side];
		}
	}
	for (size_t e = nr_given; e < nr_events; e++)
		lists[e] = NULL;
	return lists;
}

/* The columns have the names that the first start has for its key and its time. */
static const char *stand_ins_for(const struct edge *first, const struct edge *start)
{
	struct words names = words_split(textf("%s,%s", first->key, first->time ?: ""), ",");
	struct words own = words_split(textf("%s,%s", start->key, start->time ?: ""), ",");
	struct words stand_ins = {};

	for (size_t i = 0; i < names.nr; i++)
		if (strcmp(names.at[i], own.at[i]))
			words_add(&stand_ins, textf("%s=%s", names.at[i], own.at[i]));
	return words_join(&stand_ins, " ");
}

static void set_edges(struct recipe *recipe, const struct options *options)
{
	struct words cancels = words_split(options->cancel, "\n"), starts = options->operands;
	const char *end = starts.at[--starts.nr], **keys, **times;

	if (starts.nr > MAX_EDGES || cancels.nr > MAX_EDGES)
		misuse("pair takes at most %1$d starts and %1$d of --cancel", MAX_EDGES);
	keys = field_lists(options->key, starts.nr, starts.nr + 1 + cancels.nr);
	times = field_lists(options->time, starts.nr, starts.nr + 1);
	if (!keys[0])
		misuse("pair needs --key, the field that tells which start an end belongs to");
	for (size_t i = 0; i < starts.nr; i++) {
		if (words_have(&(struct words){ starts.at, i }, starts.at[i]))
			misuse("'%s' is given twice as a start", starts.at[i]);
		recipe->starts[i] = (struct edge){ starts.at[i], keys[i], .time = times[i] };
		recipe->starts[i].stand_ins = stand_ins_for(recipe->starts, &recipe->starts[i]);
	}
	recipe->ends[0] = (struct edge){ end, keys[starts.nr], .time = times[starts.nr] };
	for (size_t i = 0; i < cancels.nr; i++)
		recipe->cancels[i] = (struct edge){ cancels.at[i], keys[starts.nr + 1 + i] };
	recipe->title = textf("%s to %s", words_join(&starts, " or "), end);
}

/* A pair is a recipe from the command line. */
void pair_plan(struct measurement *m)
{
	struct recipe recipe = {
		.name = "pair", .is_pair = true, .subject = OF_STARTER, .losses = BOTH_LOSSES,
		.from_first = m->options->first,
	};
	struct words by;

	if (m->options->operands.nr < 2)
		misuse("pair takes START_EVENT END_EVENT; a COMMAND goes after --");
	set_edges(&recipe, m->options);
	by = words_split(recipe.starts[0].key, ",");
	recipe.context = textf("%s,common_pid,cpu", recipe.starts[0].key);
	if (by.nr > MAX_KEYS - 1)
		by.nr = MAX_KEYS - 1;
	recipe.by = words_join(&by, ",");
	pairing_plan(m, &recipe);
}

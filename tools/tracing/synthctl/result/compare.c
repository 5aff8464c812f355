// SPDX-License-Identifier: GPL-2.0
/* Comparing two results by key. Each figure becomes NAME.before, NAME.after and NAME.change. */
#include "result/column_ref.h"
#include "result/compare.h"
#include "result/human.h"
#include "result/states.h"
#include "util/error.h"
#include "util/util.h"

#define MAX_FIGURES (RESULT_MAX_VALUES / 3)

#define DIFFERENT "The runs measured different things: "

enum { BEFORE, AFTER, NR_SIDES };

static const char *const side_names[NR_SIDES] = { "before", "after" };

struct comparison {
	struct result *sides[NR_SIDES];		/* with no key twice */
	struct column_ref figures[MAX_FIGURES][NR_SIDES];
	size_t nr_figures;
	struct result *diff;
};

/*
 * Regroups @result by @keys. A symbol's address changes with a reboot, so each name takes
 * the address that it had where it was first seen. A row of @symbols has that as its count.
 */
static struct result *regroup_by_name(const struct result *result, const size_t *keys,
				      struct result *symbols)
{
	struct result *copy = result_copy(result), *regrouped;

	for (size_t key = 0; key < copy->nr_keys; key++) {
		bool is_symbol = copy->keys[key].flags & (COLUMN_SYM | COLUMN_OFFSET);

		for (size_t i = 0; is_symbol && i < copy->nr_rows; i++) {
			struct cell *cell = &copy->rows[i]->keys[key];
			struct cell name = cell_string(cell->text);
			struct row *seen;

			if (cell->type != CELL_NUMBER || !cell->text)
				continue;
			seen = result_row(symbols, &name);
			seen->count = seen->count ?: cell->num.bits;
			cell->num = num_uint(seen->count);
		}
	}
	regrouped = result_regroup(copy, keys, copy->nr_keys);
	result_free(copy);
	return regrouped;
}

/* Gives both sides the same keys in the same order. */
static int align(struct comparison *both, const struct result *before, const struct result *after)
{
	autofree char *old = result_key_names(before, ","), *new = result_key_names(after, ",");
	size_t same[RESULT_MAX_KEYS], theirs[RESULT_MAX_KEYS];
	bool alike = before->nr_keys == after->nr_keys;
	struct result *symbols;

	if (before->kind != after->kind &&
	    (before->kind == RESULT_LATENCY || after->kind == RESULT_LATENCY))
		return fail("one is a latency and the other is not");
	for (size_t i = 0; alike && i < before->nr_keys; i++) {
		int key = result_find_key(after, before->keys[i].name);

		alike = key >= 0;
		same[i] = i;
		theirs[i] = key;
	}
	if (!alike)
		return fail("the keys differ: '%s' and '%s'; choose common ones with --by",
			    old, new);
	symbols = result_new(RESULT_COUNT, "symbols");
	result_add_key(symbols, "name", 0);
	both->sides[AFTER] = regroup_by_name(after, theirs, symbols);
	both->sides[BEFORE] = regroup_by_name(before, same, symbols);
	result_free(symbols);
	return 0;
}

static void add_figure(struct comparison *both, struct column_ref before, struct column_ref after)
{
	const struct column *column = ref_column(before, both->sides[BEFORE]);
	unsigned int unit = column->flags & (COLUMN_NS | COLUMN_US | COLUMN_BYTES);
	static const char *const endings[] = { "before", "after", "change" };

	if (both->nr_figures == MAX_FIGURES) {
		result_add_note(both->diff, "There are more values than can be compared at once.");
		return;
	}
	both->figures[both->nr_figures][BEFORE] = before;
	both->figures[both->nr_figures++][AFTER] = after;
	for (size_t i = 0; i < countof(endings); i++) {
		autofree char *name = must_format("%s.%s", column->name, endings[i]);

		result_add_value(both->diff, name, unit | (i == NR_SIDES ? COLUMN_CHANGE : 0));
	}
}

static bool is_compared(const struct result *result, size_t value)
{
	enum statistic stat = result->values[value].stat;

	if (result_has_states(result))
		return value == LATENCY_TOTAL || value == LATENCY_P99;
	if (result->kind == RESULT_LATENCY && value <= LATENCY_TOTAL)
		return value == LATENCY_P50 || value == LATENCY_P99 || value == LATENCY_MAX;
	if (result->kind == RESULT_LATENCY)
		return stat != STAT_SUM;
	return stat != STAT_PERCENT && stat != STAT_GRAPH;
}

static void add_columns(struct comparison *both)
{
	const struct result *before = both->sides[BEFORE], *after = both->sides[AFTER];

	/* An exponent cannot name the keys of a side that is not in powers of two. */
	for (size_t i = 0; i < before->nr_keys; i++)
		result_add_key(both->diff, before->keys[i].name,
			       before->keys[i].flags & (after->keys[i].flags | ~COLUMN_LOG2));
	if (!before->no_counts && !after->no_counts)
		add_figure(both, (struct column_ref){ REF_COUNT, 0 },
			   (struct column_ref){ REF_COUNT, 0 });
	for (size_t i = 0; i < before->nr_values; i++) {
		int other = result_find_value(after, before->values[i].name);

		if (other >= 0 && is_compared(before, i))
			add_figure(both, (struct column_ref){ REF_VALUE, i },
				   (struct column_ref){ REF_VALUE, other });
	}
}

/* Unknown if a side is, or if it does not fit an s64 or a u64. */
static struct cell change(struct cell before, struct cell after)
{
	struct num difference = num_sub(after.num, before.num);
	bool fell = num_compare(after.num, before.num) < 0;

	if (!before.type || !after.type || difference.negative != fell ||
	    num_compare(difference, num_int(INT64_MIN)) < 0)
		return (struct cell){};
	return cell_number(difference);
}

static void fill(const struct comparison *both, struct cell *values, struct row *const *rows)
{
	for (size_t i = 0; i < both->nr_figures; i++, values += 3) {
		for (int side = BEFORE; side < NR_SIDES; side++)
			values[side] = ref_cell(both->figures[i][side], both->sides[side],
						rows[side]);
		values[NR_SIDES] = change(values[BEFORE], values[AFTER]);
	}
}

/* A key that one side lacks is an empty row there: its sums are 0, and the rest unknown. */
static size_t add_rows(struct comparison *both, int side)
{
	struct result *own = both->sides[side], *other = both->sides[!side];
	struct row *empty = row_new(other, NULL);
	size_t shared = 0;

	for (size_t i = 0; i < own->nr_rows; i++) {
		struct row *match = result_find(other, own->rows[i]->keys), *rows[NR_SIDES];

		shared += !!match;
		if (match && side == BEFORE)
			continue;
		rows[side] = own->rows[i];
		rows[!side] = match ?: empty;
		fill(both, result_append(both->diff, own->rows[i]->keys)->values, rows);
	}
	row_free(other, empty);
	return shared;
}

static void note_totals(struct comparison *both)
{
	struct cell values[RESULT_MAX_VALUES] = {};
	struct row *totals[NR_SIDES];
	autofree char *note = NULL;
	size_t size;
	FILE *out = must(open_memstream(&note, &size));

	for (int side = BEFORE; side < NR_SIDES; side++) {
		totals[side] = row_new(both->sides[side], NULL);
		for (size_t i = 0; i < both->sides[side]->nr_rows; i++)
			row_merge(both->sides[side], totals[side], both->sides[side]->rows[i]);
	}
	fill(both, values, totals);
	for (size_t i = 0; i < both->nr_figures; i++) {
		const struct column *column = ref_column(both->figures[i][BEFORE],
							 both->sides[BEFORE]);
		const struct cell *cells = &values[3 * i];
		autofree char *old = human_number(cells[BEFORE].num, column->flags);
		autofree char *new = human_number(cells[AFTER].num, column->flags);

		if (cells[BEFORE].type && cells[AFTER].type)
			fprintf(out, "%s %s %s to %s", ftell(out) ? ";" : "Over all keys:",
				column->name, old, new);
	}
	fclose(out);
	if (size)
		result_add_note(both->diff, note);
	for (int side = BEFORE; side < NR_SIDES; side++)
		row_free(both->sides[side], totals[side]);
}

/* Frees @text, which may be NULL. */
static void note_side(struct comparison *both, const char *label, int side, char *text)
{
	autofree char *note = must_format("%s %s: %s", label, side_names[side], text ?: "");

	if (text)
		result_add_note(both->diff, note);
	free(text);
}

/* What limits a side also limits the comparison. */
static void note_limits(struct comparison *both, int side)
{
	const struct result *result = both->sides[side];
	const struct tracked *open = result_longest_open(result);

	note_side(both, "Lost", side, human_losses(result));
	note_side(both, "Open", side, open ? human_open(open) : NULL);
	if (result_find_other(result))
		note_side(both, "Other", side,
			  must_copy("a key may have more events in the row (other)"));
	for (size_t i = 0; i < result->nr_notes; i++)
		result_add_note(both->diff, result->notes[i]);
}

/* The figures have the same names, and yet they mean different things. */
static void note_recipes(struct comparison *both)
{
	const struct result *before = both->sides[BEFORE], *after = both->sides[AFTER];
	const char *older = side_names[before->revision > after->revision];
	autofree char *note = NULL;

	if (!before->name || !after->name)
		return;
	if (strcmp(before->name, after->name))
		note = must_format(DIFFERENT "%s and %s.", before->name, after->name);
	else if (before->revision != after->revision && !strcmp(before->name, "offcpu"))
		note = must_format(DIFFERENT "'%s' has only the sleeps that %s.", older,
				   "began and ended in the run, and not all time off the CPU");
	else if (before->revision != after->revision)
		note = must_format(DIFFERENT "'%s' has an earlier revision of %s, %s.", older,
				   before->name, "which counts other events");
	if (note)
		result_add_note(both->diff, note);
}

/* These keys have changed their meaning. A measurement from before that names no engine. */
static void note_keys(struct comparison *both)
{
	static const char *const keys[] = { "blocker", "blocker_pid", "blocker_prio", "stack" };
	const struct result *before = both->sides[BEFORE], *after = both->sides[AFTER];

	if (!before->name || !after->name || !before->engine == !after->engine)
		return;
	for (size_t i = 0; i < countof(keys); i++) {
		autofree char *note = must_format(DIFFERENT "'%s' has an earlier meaning of %s.",
						  side_names[!after->engine], keys[i]);

		if (result_find_key(before, keys[i]) >= 0)
			result_add_note(both->diff, note);
	}
}

static void note_engines(struct comparison *both)
{
	const char *before = both->sides[BEFORE]->engine, *after = both->sides[AFTER]->engine;
	autofree char *note = NULL;

	if (!before || !after)
		return;
	if (!strcmp(before, after)) {
		both->diff->engine = must_copy(before);
		return;
	}
	note = must_format("The runs used different engines: %s and %s.", before, after);
	result_add_note(both->diff, note);
}

static void note_durations(struct comparison *both)
{
	uint64_t before = both->sides[BEFORE]->duration_ns, after = both->sides[AFTER]->duration_ns;
	autofree char *old = human_number(num_uint(before), COLUMN_NS);
	autofree char *new = human_number(num_uint(after), COLUMN_NS);
	autofree char *note = must_format("The runs differ in length: %s and %s.", old, new);

	if (before && after && (before / 11 > after / 10 || after / 11 > before / 10))
		result_add_note(both->diff, note);
}

/**
 * result_compare() - what changed, by key
 * @before: a result
 * @after: one with the same keys, in any order
 *
 * Return: a new RESULT_DIFF, or NULL if the two cannot be compared.
 */
struct result *result_compare(const struct result *before, const struct result *after)
{
	struct comparison both = {};

	if (align(&both, before, after))
		return NULL;
	both.diff = result_new(RESULT_DIFF, "diff");
	both.diff->no_counts = true;
	note_recipes(&both);
	note_keys(&both);
	add_columns(&both);
	add_rows(&both, BEFORE);
	if (!add_rows(&both, AFTER) && before->nr_rows && after->nr_rows)
		result_add_note(both.diff, "No key is in both. --by compares by fewer keys.");
	note_totals(&both);
	note_durations(&both);
	note_engines(&both);
	for (int side = BEFORE; side < NR_SIDES; side++) {
		note_limits(&both, side);
		result_free(both.sides[side]);
	}
	if (both.nr_figures)
		return both.diff;
	result_free(both.diff);
	set_last_error("they have no count or value in common");
	return NULL;
}

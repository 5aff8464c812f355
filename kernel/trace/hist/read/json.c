// SPDX-License-Identifier: GPL-2.0
/* The hist_json and hist_drain files: one line for each histogram. */
#include <linux/kallsyms.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/string_choices.h>

#include "json_parts.h"

static const char *const loss_names[] = {
	[HIST_DROPPED] = "dropped",
	[HIST_UNMATCHED] = "unmatched",
	[HIST_OVERWRITTEN] = "overwritten",
	[HIST_EVICTED] = "evicted",
	[HIST_TOO_DEEP] = "too_deep",
};

/* Opens an object, for the caller to add to and close. */
static void put_tracker(struct seq_file *m, const struct hist_action *action, const u64 *value)
{
	seq_puts(m, "{\"handler\": \"");
	seq_puts(m, hist_handler_names[action->syntax->handler]);
	seq_puts(m, "\", \"variable\": ");
	hist_json_string(m, action->syntax->subject + strlen("$"));
	seq_puts(m, ", \"value\": ");
	hist_json_data(m, action->subject, value);
}

static void put_saved(struct seq_file *m, const struct hist_copy *copy,
		      const struct hist_action *action, const u64 *words)
{
	seq_puts(m, ", \"saved\": {");
	for (unsigned int i = 0; words && i < action->syntax->nr_params; i++) {
		struct hist_json_name name = { action->syntax->params[i]->text };

		if (!(copy->names.repeated_params & BIT_ULL(i))) {
			hist_json_member(m, !i, name, "");
			hist_json_data(m, action->params[i], words);
		}
		words += hist_term_words(action->params[i]);
	}
	seq_putc(m, '}');
}

static bool tracks(const struct hist_spec *spec)
{
	return spec->layout.cells_at > spec->layout.trackers_at;
}

static void put_tracked(struct seq_file *m, const struct hist_copy *copy, const u64 *row)
{
	const struct hist_spec *spec = copy->spec;
	const char *before = ", \"tracked\": [";

	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		const struct hist_action *action = &spec->actions[i];

		if (!action->subject)
			continue;
		seq_puts(m, before);
		before = ", ";
		put_tracker(m, action, row + spec->layout.trackers_at + i);
		put_saved(m, copy, action,
			  action == spec->save_action ? hist_row_saved(copy, row) : NULL);
		seq_putc(m, '}');
	}
	seq_putc(m, ']');
}

static void put_distribution(struct seq_file *m, const struct hist_copy *copy, unsigned int value,
			     u32 row)
{
	const struct hist_aggregate *sketch = copy->spec->layout.columns[value].main;
	struct hist_bucket_walk walk = hist_buckets_of(&copy->buckets[sketch->cell], row);
	const char *before = "[";
	unsigned int bucket;
	u64 count;

	seq_putc(m, '[');
	for (; (count = hist_next_bucket(&walk, &bucket)); before = ",[") {
		struct hist_range range = hist_loglin_range(bucket);

		hist_json_number(m, before, range.low, sketch->is_signed);
		hist_json_number(m, ",", range.high, sketch->is_signed);
		hist_json_number(m, ",", count, false);
		seq_putc(m, ']');
	}
	seq_putc(m, ']');
}

/* Prints all members of a row but its key, and closes its object. */
static void put_counts(struct seq_file *m, const struct hist_copy *copy, const u64 *row)
{
	const struct hist_spec *spec = copy->spec;

	hist_json_number(m, "\"count\": ", hist_row_count(copy, row), false);
	seq_puts(m, ", \"values\": {");
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		const u64 *word = row + copy->values_at + i;

		if (!copy->names.values[i].text)
			continue;
		hist_json_member(m, !i, copy->names.values[i],
				 hist_statistic_name(spec->values[i]));
		if (spec->values[i]->mod == HIST_DIST)
			put_distribution(m, copy, i, *word);
		else
			hist_json_data(m, spec->values[i], word);
	}
	seq_putc(m, '}');
	if (tracks(spec))
		put_tracked(m, copy, row);
	seq_putc(m, '}');
}

static void put_row(struct seq_file *m, const struct hist_copy *copy, u32 index)
{
	seq_puts(m, index ? ", {" : "{");
	hist_json_key(m, copy, copy->rows[index], true);
	seq_puts(m, ", ");
	put_counts(m, copy, copy->rows[index]);
}

static void put_head(struct seq_file *m, const struct hist_copy *copy)
{
	hist_json_begin(m, copy);
	seq_printf(m, ", \"paused\": %s, \"hits\": %llu, \"entries\": %u, \"waiting\": %llu",
		   str_true_false(copy->paused), copy->hits, copy->entries, copy->waiting);
	if (copy->lost[HIST_DISPLACED])
		seq_printf(m, ", \"displaced\": %llu", copy->lost[HIST_DISPLACED]);
	for (enum hist_loss loss = 0; loss < ARRAY_SIZE(loss_names); loss++)
		seq_printf(m, "%s\"%s\": %llu", loss ? ", " : ", \"lost\": {", loss_names[loss],
			   copy->lost[loss]);
	if (copy->lost[HIST_MISSED])
		seq_printf(m, ", \"missed\": %llu", copy->lost[HIST_MISSED]);
	if (copy->lost[HIST_NEGATIVE])
		seq_printf(m, ", \"negative\": %llu", copy->lost[HIST_NEGATIVE]);
	seq_puts(m, "}, \"rows\": [");
}

static void put_snapshots(struct seq_file *m, const struct hist_copy *copy)
{
	seq_puts(m, ", \"snapshots\": [");
	if (copy->peak) {
		put_tracker(m, copy->spec->snapshot_action, copy->peak);
		seq_puts(m, ", ");
		hist_json_key(m, copy, copy->peak + 1, true);
		seq_putc(m, '}');
	}
	seq_putc(m, ']');
}

static void put_foot(struct seq_file *m, const struct hist_copy *copy)
{
	seq_putc(m, ']');
	if (copy->other) {
		seq_puts(m, ", \"other\": {");
		put_counts(m, copy, copy->other);
	}
	if (tracks(copy->spec))
		put_snapshots(m, copy);
	seq_puts(m, "}\n");
}

/* A byte of text takes at most six in JSON. */
#define ESCAPED(bytes)	(6 * (bytes) + 2)
#define NUMBER_WIDTH	21
/* The punctuation and the fixed words around one member, and those of a head or a row. */
#define MEMBER_WIDTH	128
#define FRAME_WIDTH	1024

static size_t width_of(const struct hist_term *term)
{
	size_t width = MEMBER_WIDTH;

	if (term->mod == HIST_DIST)
		return width + (HIST_BUCKET_ZERO << term->type.is_signed) * (3 * NUMBER_WIDTH + 3);
	if (term->type.class == HIST_STACK)
		return width + hist_stack_depth(&term->type) * ESCAPED(KSYM_SYMBOL_LEN);
	return width + ESCAPED(term->type.size) +
	       (hist_has_label(term) ? ESCAPED(KSYM_SYMBOL_LEN) : 0);
}

/**
 * hist_json_widest - a bound for the length of a trigger's head, of any row, and of its foot
 * @trigger: the trigger
 *
 * Return: a number of bytes.
 */
size_t hist_json_widest(const struct hist_trigger *trigger)
{
	const struct hist_spec *spec = hist_spec_of(trigger);
	const struct hist_action *save = spec->save_action;
	size_t width = FRAME_WIDTH + (spec->syntax.nr_actions + 1) * MEMBER_WIDTH;

	/* Every name is a piece of the trigger's text, and no piece is used more than twice. */
	width += 2 * ESCAPED(strlen(spec->text)) + ESCAPED(strlen(trigger->filter ?: ""));
	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++)
		width += width_of(spec->keys[i]);
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++)
		width += width_of(spec->values[i]);
	for (unsigned int i = 0; save && i < save->syntax->nr_params; i++)
		width += width_of(save->params[i]);
	return width;
}

static void prepare(struct hist_copy *copy)
{
	hist_copy_sort(copy);
	hist_json_find_names(&copy->names, copy->spec);
}

const struct hist_format hist_json = { "", prepare, put_head, put_row, put_foot };

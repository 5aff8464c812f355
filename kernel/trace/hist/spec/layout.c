// SPDX-License-Identifier: GPL-2.0
/* Works out the layout of a histogram. */
#include <linux/kernel.h>

#include "spec.h"

/* A string that fits in this many words is not worth a length of its own. */
#define SHORT_STRING_WORDS 4

/* Starts that have a row never fill more than half of the store. */
#define SLOTS_PER_ROW 2

/**
 * hist_term_words - the room for a value
 * @term: what gives the value
 *
 * Return: a number of words.
 */
unsigned int hist_term_words(const struct hist_term *term)
{
	if (term->type.class == HIST_STACK)
		return DIV_ROUND_UP((hist_stack_depth(&term->type) + 1) * sizeof(long),
				    sizeof(u64));
	return DIV_ROUND_UP(term->type.size, sizeof(u64));
}

/**
 * hist_is_long_string - whether a value is worth copying only as far as it is used
 * @term: what gives the value
 *
 * Return: true if so.
 */
bool hist_is_long_string(const struct hist_term *term)
{
	return term->type.class == HIST_STRING && hist_term_words(term) > SHORT_STRING_WORDS;
}

static bool is_better_tail(const struct hist_term *term, unsigned int tail_words)
{
	return hist_is_long_string(term) && hist_term_words(term) > tail_words;
}

/**
 * hist_shape_keys - lay out a key
 * @keys: its parts
 * @count: their number
 * @key_at: gets the offset of each in the flat form
 *
 * Return: its shape.
 */
struct hist_shape hist_shape_keys(const struct hist_term *const *keys, unsigned int count,
				  u16 *key_at)
{
	struct hist_shape shape = {};

	for (unsigned int i = 0; i < count; i++) {
		if (is_better_tail(keys[i], shape.tail_words)) {
			shape.tail_at = shape.words;
			shape.tail_words = hist_term_words(keys[i]);
		}
		key_at[i] = shape.words;
		shape.words += hist_term_words(keys[i]);
	}
	return shape;
}

static void lay_out_keys(struct hist_spec *spec)
{
	struct hist_layout *layout = &spec->layout;

	layout->shape = hist_shape_keys(spec->keys, spec->syntax.nr_keys, layout->key_at);
	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++)
		layout->labelled |= spec->keys[i]->mod == HIST_EXECNAME;
}

static void lay_out_vars(struct hist_spec *spec)
{
	struct hist_layout *layout = &spec->layout;
	int tail = -1;

	for (int i = 0; i < spec->syntax.nr_vars; i++) {
		if (is_better_tail(spec->vars[i].term, layout->payload_tail)) {
			tail = i;
			layout->payload_tail = hist_term_words(spec->vars[i].term);
		}
	}
	for (int i = 0; i < spec->syntax.nr_vars; i++) {
		if (i == tail)
			continue;
		layout->var_at[i] = layout->payload_words;
		layout->payload_words += hist_term_words(spec->vars[i].term);
	}
	if (tail >= 0)
		layout->var_at[tail] = layout->payload_words;
	layout->payload_words += layout->payload_tail;
}

static void lay_out_renewal(struct hist_spec *spec)
{
	struct hist_renewal *renewal = &spec->layout.renewal;

	renewal->is_partial = spec->syntax.from_first;
	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		if (spec->syntax.from_first & 1U << i)
			continue;
		renewal->at[renewal->nr] = spec->layout.var_at[i];
		renewal->words[renewal->nr++] = hist_term_words(spec->vars[i].term);
	}
}

static struct hist_aggregate aggregate_for(const struct hist_spec *spec, unsigned int value,
					   enum hist_mod mod)
{
	struct hist_aggregate aggregate = { HIST_SUM, value };
	u64 sign;

	aggregate.is_signed = spec->values[value]->type.is_signed;
	sign = aggregate.is_signed ? BIT_ULL(63) : 0;
	if (mod == HIST_MIN || mod == HIST_MAX) {
		aggregate.kind = HIST_EXTREME;
		aggregate.flip = mod == HIST_MIN ? ~sign : sign;
	} else if (mod == HIST_AVG) {
		aggregate.kind = HIST_WIDE_SUM;
	} else if (hist_modifiers[mod].permille || mod == HIST_DIST) {
		aggregate.kind = HIST_SKETCH;
	}
	return aggregate;
}

static const struct hist_aggregate *find_aggregate(const struct hist_spec *spec,
						   struct hist_aggregate wanted)
{
	for (unsigned int i = 0; i < spec->layout.nr_aggregates; i++) {
		const struct hist_aggregate *aggregate = &spec->layout.aggregates[i];

		if (aggregate->kind == wanted.kind && aggregate->flip == wanted.flip &&
		    hist_same_value(spec->values[aggregate->value], spec->values[wanted.value]))
			return aggregate;
	}
	return NULL;
}

static void add_aggregate(struct hist_spec *spec, struct hist_aggregate aggregate)
{
	struct hist_layout *layout = &spec->layout;

	if (find_aggregate(spec, aggregate))
		return;
	if (aggregate.kind == HIST_SKETCH) {
		aggregate.cell = layout->nr_sketches++;
	} else {
		aggregate.cell = layout->nr_cells;
		layout->nr_cells += aggregate.kind == HIST_WIDE_SUM ? 2 << aggregate.is_signed : 1;
	}
	layout->aggregates[layout->nr_aggregates++] = aggregate;
}

static void lay_out_values(struct hist_spec *spec)
{
	unsigned int nr_values = spec->syntax.nr_values;

	spec->layout.nr_cells = 1;
	for (enum hist_aggregate_kind kind = HIST_SKETCH; kind <= HIST_WIDE_SUM; kind++) {
		for (unsigned int i = 0; i < nr_values; i++) {
			struct hist_aggregate aggregate =
				aggregate_for(spec, i, spec->values[i]->mod);

			if (aggregate.kind == kind)
				add_aggregate(spec, aggregate);
		}
	}
	for (unsigned int i = 0; i < nr_values; i++) {
		spec->layout.columns[i] = (struct hist_column){
			.main = find_aggregate(spec, aggregate_for(spec, i, spec->values[i]->mod)),
			.least = find_aggregate(spec, aggregate_for(spec, i, HIST_MIN)),
			.most = find_aggregate(spec, aggregate_for(spec, i, HIST_MAX)),
		};
	}
}

/**
 * hist_lay_out - fill in the layout of a spec
 * @spec: is bound
 */
void hist_lay_out(struct hist_spec *spec)
{
	struct hist_layout *layout = &spec->layout;

	layout->rows = spec->syntax.no_rows ? 1 : spec->syntax.rows;
	layout->slots = hist_keeps_starts(spec) ? SLOTS_PER_ROW * spec->syntax.rows : 0;
	layout->other = spec->syntax.other;
	layout->nested = spec->syntax.nest;
	lay_out_keys(spec);
	lay_out_values(spec);
	lay_out_vars(spec);
	lay_out_renewal(spec);

	layout->trackers_at = layout->shape.words + (layout->labelled ? HIST_LABEL_WORDS : 0);
	layout->cells_at = layout->trackers_at;
	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		if (spec->actions[i].subject)
			layout->cells_at = layout->trackers_at + i + 1;
	}
	for (unsigned int i = 0; spec->save_action && i < spec->save_action->syntax->nr_params; i++)
		layout->saved_words += hist_term_words(spec->save_action->params[i]);
}

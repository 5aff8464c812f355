// SPDX-License-Identifier: GPL-2.0
/* Works out the layout of a histogram. */
#include <linux/kernel.h>

#include "spec.h"

/* A string that fits in this many words is not worth a length of its own. */
#define SHORT_STRING_WORDS 4

/**
 * hist_term_words - the room for a value
 * @term: what gives the value
 *
 * Return: a number of words.
 */
unsigned int hist_term_words(const struct hist_term *term)
{
	if (term->type.class == HIST_STACK)
		return DIV_ROUND_UP((HIST_MAX_STACK_DEPTH + 1) * sizeof(long), sizeof(u64));
	return DIV_ROUND_UP(term->type.size, sizeof(u64));
}

static void lay_out_keys(struct hist_spec *spec)
{
	struct hist_layout *layout = &spec->layout;
	struct hist_shape *shape = &layout->shape;

	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++) {
		const struct hist_term *key = spec->keys[i];
		unsigned int words = hist_term_words(key);

		if (key->type.class == HIST_STRING && words > SHORT_STRING_WORDS &&
		    words > shape->tail_words) {
			shape->tail_at = shape->words;
			shape->tail_words = words;
		}
		layout->labelled |= key->mod == HIST_EXECNAME;
		layout->key_at[i] = shape->words;
		shape->words += words;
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
	for (int sketches = 1; sketches >= 0; sketches--) {
		for (unsigned int i = 0; i < nr_values; i++) {
			struct hist_aggregate aggregate =
				aggregate_for(spec, i, spec->values[i]->mod);

			if (sketches ? aggregate.kind == HIST_SKETCH :
				       aggregate.kind != HIST_SKETCH)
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

	layout->rows = spec->syntax.rows;
	layout->other = spec->syntax.other ? layout->rows + 1 : 0;
	layout->nested = spec->syntax.nest;
	lay_out_keys(spec);
	lay_out_values(spec);

	layout->trackers_at = layout->shape.words + (layout->labelled ? HIST_LABEL_WORDS : 0);
	layout->cells_at = layout->trackers_at;
	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		if (spec->actions[i].subject)
			layout->cells_at = layout->trackers_at + i + 1;
	}
	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		layout->var_at[i] = layout->payload_words;
		layout->payload_words += hist_term_words(spec->vars[i].term);
	}
	for (unsigned int i = 0; spec->save_action && i < spec->save_action->syntax->nr_params; i++)
		layout->saved_words += hist_term_words(spec->save_action->params[i]);
}

// SPDX-License-Identifier: GPL-2.0
/* The triggers that end a wait, and the way of each column from there to the table of samples. */
#include "plan/filter_parts.h"
#include "plan/pairing.h"
#include "tracefs/event_filter.h"

static bool needs_sample(const struct pairing *p)
{
	const struct options *options = p->m->options;

	return p->sample_filter || p->end_filter || options->cpu_filter || options->has_threshold ||
	       options->capture || options->explain || options->switch_on || options->switch_off;
}

/* Settles which event has the table of samples. */
void ends_prepare(struct pairing *p)
{
	if (needs_sample(p))
		p->sample = plan_new_synthetic(&p->m->plan, "sample");
	p->m->sample = p->sample ?: p->scope.end;
	p->m->latency = p->sample ? LATENCY : "$" LATENCY;
}

static void pass_on(struct pairing *p, const char *variable, struct field field)
{
	event_add_field(p->sample, field);
	for (size_t i = 0; i < p->nr_ends; i++)
		words_add(&p->ends[i].parameters, variable);
}

/* Has each end work out the latency, which is @value. */
void carry_latency(struct pairing *p, const char *value, struct field type)
{
	for (size_t i = 0; i < p->nr_ends; i++)
		words_add(&p->ends[i].hist.clauses, textf(LATENCY "=%s", value));
	type.name = LATENCY;
	if (p->sample)
		pass_on(p, "$" LATENCY, type);
}

/* Has each end put a column in a variable, and returns the reference to that. */
static const char *end_variable(struct pairing *p, const struct column_source *source)
{
	const char *name = plan_unique(&p->m->plan, textf("%s_", source->name));
	const char *second = "$" LATENCY;

	if (source->with) {
		struct column_source with = plain_field(p->scope.start, source->with);

		second = last_start_variable(p, &with);
	}
	for (struct part *end = p->ends; end < p->ends + p->nr_ends; end++) {
		const char *field = stand_in(&end->edge, source->field_name);

		words_add(&end->hist.clauses,
			  textf("%s=%s", name, source_value(source, field, second)));
	}
	return textf("$%s", name);
}

/* The column has its own name there where that is possible. */
static const char *sample_field(struct pairing *p, const struct column_source *source)
{
	struct field field = source->field;

	field.name = source->name;
	if (skip_prefix(field.name, "common_") || !strcmp(field.name, LATENCY))
		field.name = textf("its_%s", field.name);
	if (!event_own_field(p->sample, field.name))
		pass_on(p, source->variable ?: end_variable(p, source), field);
	return field.name;
}

/* Brings a column within reach of the table of samples, and sets its slot. */
void carry(struct pairing *p, struct column_source *source)
{
	if (source->side == AT_START)
		source->variable = start_variable(p, source);
	if (p->sample)
		source->slot = sample_field(p, source);
	else if (source->variable)
		source->slot = source->variable;
	else if (source->formula || p->nr_ends > 1)
		source->slot = end_variable(p, source);
	else
		source->slot = source->field_name;
}

/* Only the formula's field is carried, and a new worst case works out the rest. */
void carry_lazily(struct pairing *p, struct column_source *source)
{
	struct column_source input = plain_field(p->scope.end, source->field_name);

	input.name = textf("%s_as_is", input.name);
	carry(p, &input);
	source->slot = source_value(source, input.slot, p->m->latency);
}

static const char *carry_tested(const char *name, void *data)
{
	struct pairing *p = data;
	struct column_source source;

	if (event_own_field(p->sample, name))
		return name;
	source = source_find(&p->scope, name);
	carry(p, &source);
	return source.slot;
}

static const char *carry_tested_of_end(const char *name, void *data)
{
	struct pairing *p = data;
	struct scope scope = { event_title(p->scope.end), .end = p->scope.end };
	struct column_source source;

	/* The sample has the same task and CPU as the end. */
	if (filter_field_is_generic(name) && !event_field(scope.end, name))
		return strcmp(name, "cpu") ? "COMM" : "CPU";
	source = source_find(&scope, name);
	source.name = textf("end_%s", name);
	carry(p, &source);
	return source.slot;
}

/* Has the sample tested by @filter, whose fields are all those of the end. */
static void filter_by_end(struct pairing *p, const char *filter)
{
	p->m->filter = filter_and(p->m->filter, filter_moved(filter, carry_tested_of_end, p));
}

/* A wait that is clipped ends on the CPU of synthctl, and counts for that of its task. */
static void filter_cpus(struct pairing *p)
{
	const char *filter = p->m->options->cpu_filter;

	if (p->recipe->clip.event)
		filter_by_end(p, filter_renamed(filter, "CPU", "common_cpu"));
	else
		p->m->filter = filter;
}

/* Gives the sample all that is tested on it. */
void ends_filter(struct pairing *p)
{
	filter_cpus(p);
	filter_by_end(p, p->end_filter);
	p->m->filter = filter_and(p->m->filter, filter_moved(p->sample_filter, carry_tested, p));
}

/* The ends of starts that were left out on purpose are no loss. */
static unsigned int losses_of_ends(const struct pairing *p)
{
	if (p->event_filter || p->begin_filter || p->m->target.is_set)
		return 0;
	for (size_t i = 0; i < p->nr_starts; i++)
		if (strstr(p->starts[i].edge.event, " if "))
			return 0;
	return p->recipe->losses & LOSS(LOST_UNMATCHED);
}

/* Plans the table of samples, and the ends that feed it. */
void ends_plan(struct pairing *p)
{
	struct measurement *m = p->m;
	struct planned_hist table = { m->sample, .paused = m->options->switch_on };

	samples_prepare(m);
	if (p->sample) {
		plan_synthetic(&m->plan, p->sample);
		table.filter = m->filter;
		samples_set_keys(m, &table);
		samples_plan(m, &table);
		samples_plan_users(m);
	}
	for (size_t i = p->nr_ends; i--;) {
		struct planned_hist *end = &p->ends[i].hist;
		struct words keys = edge_keys(&p->ends[i].edge, end->event);

		end->keys = words_join(&keys, ",");
		end->losses = losses_of_ends(p);
		if (p->sample) {
			/* The write that stops one of them is to stop them all. */
			if (p->recipe->ends[1].event)
				planned_share(&m->plan, end, "ends", i);
			planned_emit(end, p->keepers->hist.event, p->sample,
				     &p->ends[i].parameters);
			plan_hist(&m->plan, *end);
		} else {
			if (p->nr_ends > 1)
				planned_share(&m->plan, end, "samples", i);
			words_add(&end->clauses, textf("by(%s)", samples_keys(m)));
			samples_plan(m, end);
		}
	}
	m->plan.stop = planned_request(&m->plan, p->ends[0].hist, "pause");
}

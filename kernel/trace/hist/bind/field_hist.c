// SPDX-License-Identifier: GPL-2.0
/* Finds the trigger that each field histogram takes its keys from. */
#include "../core/hist.h"
#include "bind.h"

static bool have_like_keys(const struct hist_spec *a, const struct hist_spec *b)
{
	const struct hist_term *const *keys = a->syntax.nr_pair_keys ? a->pair_keys : a->keys;
	unsigned int count = a->syntax.nr_pair_keys ?: a->syntax.nr_keys;

	if (b->syntax.nr_pair_keys || count != b->syntax.nr_keys)
		return false;
	for (unsigned int i = 0; i < count; i++) {
		const struct hist_term *x = keys[i], *y = b->keys[i];

		if (strcmp(x->type.name, y->type.name) || x->type.is_signed != y->type.is_signed ||
		    hist_term_words(x) != hist_term_words(y))
			return false;
	}
	return true;
}

/* The start that is really paired with; failing that, any with the reader's kind of key */
static void find_keys_from(const struct hist_spec *spec, struct hist_source *field_hist)
{
	struct hist_site *site = field_hist->site;
	const struct hist_source *source;
	struct hist_trigger *trigger;

	for (source = spec->sources; source < hist_sources_end(spec); source++) {
		for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
			if (source->site || trigger->program.hist != source->hist)
				continue;
			if (!field_hist->paired_with ||
			    (source->consumes && !field_hist->paired_with->consumes)) {
				field_hist->paired_with = source;
				field_hist->keys_from = trigger;
			}
		}
	}
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (!field_hist->keys_from && have_like_keys(spec, hist_spec_of(trigger)))
			field_hist->keys_from = trigger;
	}
}

/**
 * hist_link_field_hists - settle which starts each field of a matched event comes with
 * @binder: the state, once all else is bound
 *
 * Return: 0 or -EINVAL.
 */
int hist_link_field_hists(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->nr_sources; i++) {
		struct hist_source *source = &spec->sources[i];

		if (!source->site)
			continue;
		find_keys_from(spec, source);
		if (!source->keys_from)
			return hist_refuse(binder->error, source->field,
					   "To lend this field, its event needs a histogram with keys like these");
		if (hist_spec_of(source->keys_from)->syntax.nest)
			return hist_refuse(binder->error, source->field,
					   "A trigger with nest lends no field; keep it in a variable there");
	}
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/* What an empty result says about itself. */
#include "plan/measure.h"

/**
 * hint_for_nothing() - the note of a result that has no row
 * @m: has its target
 * @watched: the events, as the user should read them
 * @advice: what the recipe suggests; may be NULL
 *
 * Return: whole sentences, on what was watched and what to try.
 */
const char *hint_for_nothing(const struct measurement *m, const char *watched, const char *advice)
{
	const struct options *options = m->options;
	struct words remedies = {};

	if (m->target.is_set || options->cpu_filter)
		words_add(&remedies, "with -a alone");
	if (options->filter)
		words_add(&remedies, "without the filter");
	if (options->switch_on || options->switch_off)
		words_add(&remedies, "without the switches");
	words_add(&remedies, "for longer, while the work goes on");
	return textf("nothing was counted: it watched %s in %s%s%s. Try it %s%s%s", watched,
		     target_title(&m->target), options->cpu_filter ? ", on the chosen CPUs" : "",
		     options->filter ? textf(", where %s", options->filter) : "",
		     words_join(&remedies, ", or "), advice ? "; " : "", advice ?: "");
}

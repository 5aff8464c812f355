// SPDX-License-Identifier: GPL-2.0
/* synthctl latency */
#include "cmd/commands.h"
#include "plan/recipe.h"

static void check_operands(const struct recipe *recipe, const struct words *operands)
{
	size_t wanted = recipe->operand ? 2 : 1;

	if (operands->nr < wanted)
		misuse("latency %s needs a %s", recipe->name, recipe->operand);
	if (operands->nr > wanted)
		misuse("unexpected '%s'; a COMMAND goes after --", operands->at[wanted]);
}

void latency_plan(struct measurement *m)
{
	const struct options *options = m->options;
	const struct words *operands = &options->operands;
	struct words names = {};

	for (const struct recipe *recipe = recipes; recipe->name; recipe++) {
		if (operands->nr && !strcmp(recipe->name, operands->at[0])) {
			check_operands(recipe, operands);
			pairing_plan(m, recipe);
			return;
		}
		words_add(&names, recipe->name);
	}
	if (operands->nr && *words_nearest(&names, operands->at[0]))
		misuse("there is no recipe '%s'%s", operands->at[0],
		       words_nearest(&names, operands->at[0]));
	misuse("latency needs one of %s", words_join(&names, ", "));
}

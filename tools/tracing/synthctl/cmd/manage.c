// SPDX-License-Identifier: GPL-2.0
/* What define and add share. */
#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/plan.h"
#include "tracefs/files.h"

/* The operands from @first on, as one line. */
const char *arguments_rest(const struct arguments *arguments, size_t first)
{
	struct words rest = { arguments->operands.at + first, arguments->operands.nr - first };
	struct words lines = words_split(words_join(&rest, " "), "\r\n");

	return words_join(&lines, " ");
}

/* Makes the write of @step, or prints it for --dry-run. A failure ends the program. */
int arguments_apply(const struct arguments *arguments, const struct step *step)
{
	if (arguments->dry_run) {
		engine_print_mount();
		step_print(step);
		engine_print_unmount();
	} else if (step_run(step)) {
		die("%s", explain_failure());
	}
	return 0;
}

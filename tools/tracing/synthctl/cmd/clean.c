// SPDX-License-Identifier: GPL-2.0
/* clean, which removes what killed runs have left. */
#include "cmd/commands.h"
#include "engine/engine.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

int clean_main(const struct arguments *arguments)
{
	if (arguments->operands.nr)
		misuse("clean takes no arguments");
	engine_choose_standing(NULL, false);
	return owner_sweep() ? EXIT_FAILURE : 0;
}

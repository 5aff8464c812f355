// SPDX-License-Identifier: GPL-2.0
/* clean, which removes what killed runs have left. */
#include "cmd/commands.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

int clean_main(const struct arguments *arguments)
{
	if (arguments->operands.nr)
		misuse("clean takes no arguments");
	tfs_require();
	return owner_sweep() ? EXIT_FAILURE : 0;
}

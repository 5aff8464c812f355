// SPDX-License-Identifier: GPL-2.0
/* Refusing options that do not go together. */
#include "plan/options.h"

void options_reject(bool given, const char *option, const char *subcommand)
{
	if (given)
		misuse("%s does not go with %s", option, subcommand);
}

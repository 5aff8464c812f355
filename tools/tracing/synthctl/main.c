// SPDX-License-Identifier: GPL-2.0
/* synthctl's subcommands. */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "report/report.h"

static const struct subcommand {
	const char *name;
	int (*run)(int argc, char **argv);
} subcommands[] = {
	{ "show", show_main },
	{ "diff", diff_main },
};

int main(int argc, char **argv)
{
	setlocale(LC_ALL, "");
	for (size_t i = 0; argc > 1 && i < sizeof(subcommands) / sizeof(*subcommands); i++)
		if (!strcmp(argv[1], subcommands[i].name))
			return subcommands[i].run(argc - 1, argv + 1);
	fputs("usage: synthctl show|diff ...\n", stderr);
	return 2;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands that do not measure. Each gets its own name as argv[0]. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "util/words.h"

/* The command line of these subcommands. */
struct arguments {
	struct words operands;
	const char *folder;
	bool dry_run;
	bool force;
};

/* keep.c */
int define_main(const struct arguments *arguments);
int add_main(const struct arguments *arguments);

/* remove.c */
int remove_main(const struct arguments *arguments);
int clean_main(const struct arguments *arguments);

/* list.c */
int list_main(const struct arguments *arguments);

/* help.c */
void help_print(FILE *out, const char *subcommand);

#endif /* CMD_COMMANDS_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands. Each is in the file of its name. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "util/words.h"

struct measurement;
struct step;

/* The command line of list, define, add, remove and clean. */
struct arguments {
	struct words operands;
	const char *folder;
	bool dry_run;
	bool force;
};

/* argv[0] is the subcommand's name. They print their errors and return the exit status. */
int show_main(int argc, char **argv);
int diff_main(int argc, char **argv);

/* Each makes the plan for one subcommand, or ends the program. */
void latency_plan(struct measurement *m);
void pair_plan(struct measurement *m);
void count_plan(struct measurement *m);
void sql_plan(struct measurement *m);

/* arguments.c */
const char *arguments_rest(const struct arguments *arguments, size_t first);
int arguments_apply(const struct arguments *arguments, const struct step *step);

int define_main(const struct arguments *arguments);
int add_main(const struct arguments *arguments);
int remove_main(const struct arguments *arguments);
int clean_main(const struct arguments *arguments);
int list_main(const struct arguments *arguments);

/* help.c */
void help_print(FILE *out, const char *subcommand);

#endif /* CMD_COMMANDS_H */

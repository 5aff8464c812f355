/* SPDX-License-Identifier: GPL-2.0 */
/* The subcommands. Each is in the file of its name, and main.c has their table. */
#ifndef CMD_COMMANDS_H
#define CMD_COMMANDS_H

#include "cmd/arguments.h"
#include "result/document.h"

struct measurement;
struct step;

/* Each of these makes the plan of a measurement, or ends the program with a message. */
void why_plan(struct measurement *m);
void latency_plan(struct measurement *m);
void pair_plan(struct measurement *m);
void count_plan(struct measurement *m);
void sql_plan(struct measurement *m);

/* Each of these does its work, prints any error, and returns the exit status. */
int show_main(const struct arguments *arguments);
int diff_main(const struct arguments *arguments);
int serve_main(const struct arguments *arguments);
int define_main(const struct arguments *arguments);
int add_main(const struct arguments *arguments);
int remove_main(const struct arguments *arguments);
int clean_main(const struct arguments *arguments);
int list_main(const struct arguments *arguments);

/* main.c returns the CMD_* bit of a subcommand that measures, or 0 for any other name. */
unsigned int measuring_subcommand(const char *name);

/* show.c has what diff shares with show. Both return the exit status. */
int show_document(const struct document *doc, const struct report_options *options);
int show_failure(void);

/* manage.c has what define and add share. */
const char *arguments_rest(const struct arguments *arguments, size_t first);
int arguments_apply(const struct arguments *arguments, const struct step *step);

/* help.c describes a subcommand, for people and for the shell's completion. */
void help_print(FILE *out, const char *name, unsigned int subcommand);
void help_list_options(unsigned int subcommand);

#endif /* CMD_COMMANDS_H */

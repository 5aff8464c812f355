/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing the command line of a measurement. Wrong usage ends the program. */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include <getopt.h>

#include "plan/options.h"

void options_parse(struct options *options, int argc, char **argv);
void options_unknown(int result, char **argv, const struct option *known)
	__attribute__((noreturn));

#endif /* CMD_OPTIONS_H */

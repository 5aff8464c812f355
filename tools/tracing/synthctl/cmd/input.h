/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the file or the event that an operand of show or diff names. */
#ifndef CMD_INPUT_H
#define CMD_INPUT_H

#include "cmd/arguments.h"
#include "result/document.h"

int input_read(struct document *doc, const struct arguments *args, const char *operand);

#endif /* CMD_INPUT_H */

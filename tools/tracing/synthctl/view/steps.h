/* SPDX-License-Identifier: GPL-2.0 */
/* An explanation as a short text. */
#ifndef VIEW_STEPS_H
#define VIEW_STEPS_H

#include <stdio.h>

#include "result/explanation.h"

/* Both return printable text, which the caller frees. Each line of the second ends in '\n'. */
char *steps_title(const struct explanation *explanation);
char *steps_text(const struct explanation *explanation);

/* Prints a stack as it stands beneath a step. @user_source may be NULL. */
void steps_print_stack(FILE *out, const char *user_stack, const char *user_source);

#endif /* VIEW_STEPS_H */

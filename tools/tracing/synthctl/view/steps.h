/* SPDX-License-Identifier: GPL-2.0 */
/* An explanation as a short text. */
#ifndef VIEW_STEPS_H
#define VIEW_STEPS_H

#include "result/explanation.h"

/* Both return printable text, which the caller frees. Each line of the second ends in '\n'. */
char *steps_title(const struct explanation *explanation);
char *steps_text(const struct explanation *explanation);

#endif /* VIEW_STEPS_H */

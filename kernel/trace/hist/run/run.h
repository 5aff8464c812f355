/* SPDX-License-Identifier: GPL-2.0 */
/* Picks the variant of the event's path that suits a program. */
#ifndef _HIST_RUN_H
#define _HIST_RUN_H

#include "../core/program.h"

void hist_choose_run(struct hist_program *program);

#endif /* _HIST_RUN_H */

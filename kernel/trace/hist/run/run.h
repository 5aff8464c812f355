/* SPDX-License-Identifier: GPL-2.0 */
/* The event's path is compiled in several variants. This picks the one that suits a program. */
#ifndef _HIST_RUN_H
#define _HIST_RUN_H

#include "../core/program.h"

void hist_choose_run(struct hist_program *program);

#endif /* _HIST_RUN_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* Carrying out a measurement's plan, or printing it as shell lines for --dry-run. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "plan/measure.h"

/*
 * Both return the exit status. With @live, the result is shown in the live view.
 * @command_line has the arguments with which synthctl would carry the plan out.
 */
int measurement_run(struct measurement *m, bool live);
int measurement_print(const struct measurement *m, const struct words *command_line);

#endif /* RUN_RUN_H */

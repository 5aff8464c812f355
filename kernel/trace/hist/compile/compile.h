/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the spec of a histogram into the program that one event runs. */
#ifndef _HIST_COMPILE_H
#define _HIST_COMPILE_H

#include "../core/hist.h"

int hist_compile(struct hist_trigger *trigger, struct hist *hist, struct hist_error *error);
void hist_release_calls(const struct hist_program *program);

#endif /* _HIST_COMPILE_H */

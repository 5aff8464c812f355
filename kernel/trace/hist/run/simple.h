/* SPDX-License-Identifier: GPL-2.0 */
/* The event's path for a simple trigger; see struct hist_simple. */
#ifndef _HIST_SIMPLE_H
#define _HIST_SIMPLE_H

#include "../core/program.h"

hist_run_t hist_simplify(struct hist_program *program, hist_run_t general);

#endif /* _HIST_SIMPLE_H */

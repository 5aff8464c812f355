/* SPDX-License-Identifier: GPL-2.0 */
/* Tests the clauses only() and unless(), before anything else is done for an event. */
#ifndef _HIST_GUARD_H
#define _HIST_GUARD_H

#include "../core/program.h"

void hist_run_guarded(const struct hist_program *program, struct hist_event *event, u64 *regs);
struct hist_gate hist_find_gate(const struct hist_program *program);

#endif /* _HIST_GUARD_H */

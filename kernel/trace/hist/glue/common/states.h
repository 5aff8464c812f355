/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file hist_states, which has the threads of an instance's target followed from state to
 * state, and fires task_time for each stretch. The caller holds the lock of commands.
 */
#ifndef _HIST_STATES_H
#define _HIST_STATES_H

#include "../../states/request.h"

struct hist_instance;
struct hist_site;
struct task_struct;

/* @site is task_time in the instance. The home holds it for as long as hist_states_are_on(). */
int hist_states_command(struct hist_site *site, const struct hist_states_request *request);
bool hist_states_are_on(struct hist_site *site);
void hist_states_show(struct seq_file *m, struct hist_site *site);

/*
 * Each home defines these two, which run with interrupts off. The first fires the event. The
 * second counts one as too_deep, for a thread that there is no room to follow.
 */
void hist_states_fire(struct hist_site *site, const struct task_struct *task,
		      const struct hist_stretch *stretch);
void hist_states_lose(struct hist_site *site);

#endif /* _HIST_STATES_H */

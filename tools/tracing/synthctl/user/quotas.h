/* SPDX-License-Identifier: GPL-2.0 */
/* Follows when the cpu.max of cgroup2 groups keeps them off each CPU. */
#ifndef USER_QUOTAS_H
#define USER_QUOTAS_H

#include <hist/waits/stay.h>

#include "user/tasks.h"

/* A recording, or a kernel without kprobes or BTF, shows no throttling. */
void quotas_start(void);
void quotas_stop(void);

const struct hist_throttles *quotas_of(unsigned int cpu);

/* How throttling held @task when it last left a CPU. */
enum hist_hold quotas_hold(const struct task *task);

/*
 * Logs, up to @time, the throttlings of @cgroup and its ancestors that still last on @cpu.
 * Returns the highest of those groups, or 0.
 */
u64 quotas_note_open(unsigned int cpu, u64 cgroup, u64 time);

#endif /* USER_QUOTAS_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* The names that a JIT compiler gives its code in /tmp/perf-PID.map. */
#ifndef SYSTEM_JIT_MAP_H
#define SYSTEM_JIT_MAP_H

#include <stdint.h>
#include <sys/types.h>

/* Notes where the process would write its file, while that can still be found out. */
void jit_map_expect(pid_t pid);
/* Returns a name that lasts until the program ends, or NULL. */
const char *jit_map_name(pid_t pid, uint64_t address);

#endif /* SYSTEM_JIT_MAP_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU is a thread that has set shim_cpu to a number of its own. */
#ifndef SHIM_CPU_H
#define SHIM_CPU_H

#define nr_cpu_ids		4U
#define SMP_CACHE_BYTES		64
#define ____cacheline_aligned	__aligned(SMP_CACHE_BYTES)

extern __thread unsigned int shim_cpu;

#define smp_processor_id()		shim_cpu
#define for_each_possible_cpu(cpu)	for (unsigned int next = 0; (cpu = next++) < nr_cpu_ids;)

#endif /* SHIM_CPU_H */

// SPDX-License-Identifier: GPL-2.0
/* The state behind cpu.h and atomic.h */

__thread unsigned int shim_cpu;
char shim_fence;
void (*shim_interrupt)(void);

/* SPDX-License-Identifier: GPL-2.0 */
/* What the load and the profiler agree on: the stretch that is measured. */
#ifndef BENCH_MARKS_H
#define BENCH_MARKS_H

#define ROUND_EVENTS	2048

/* A mark is a seven-byte no-op whose displacement the profiler recognises. */
#define MARK_OPCODE	"\x0f\x1f\x80"
#define MARK_START	0x53594e31
#define MARK_ROUND	0x53594e32
#define MARK_STOP	0x53594e30
#define MARK(mark)	({ asm volatile("nopl %c0(%%rax)" : : "i" (mark) : "memory"); })

#endif

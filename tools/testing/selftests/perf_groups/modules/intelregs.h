/* SPDX-License-Identifier: GPL-2.0 */
/* The events that the module intelregs and the programs that use it agree on. */
#ifndef PERF_GROUPS_INTELREGS_H
#define PERF_GROUPS_INTELREGS_H

/* These three have a fixed counter. */
#define CYCLES		0x003c
#define INSTRUCTIONS	0x00c0
#define REF_CYCLES	0x0300

#define BRANCHES	0x00c4

/* On Haswell, each of these can use one counter only. */
#define ONLY_ON_1	0x01c0
#define ONLY_ON_2	0x0148
/* On Haswell, this keeps the sibling thread off the counter that it uses. */
#define CORRUPTING	0x81d0

/* Ice Lake's TopDown group: the slots, and metric n at TOPDOWN_METRIC + 0x100 * n. */
#define TOPDOWN_SLOTS	0x0400
#define TOPDOWN_METRIC	0x8000
/* What the slots gain in a step. Byte n of METRICS is the part of it that metric n gains. */
#define SLOTS_GAIN	0xff
#define METRICS		0x11223399

#endif

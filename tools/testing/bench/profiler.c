// SPDX-License-Identifier: GPL-2.0
/*
 * A QEMU plugin that counts how often each guest instruction runs between the
 * load's first and last mark. Unlike sampling it is exact, and sees the code that runs
 * with interrupts off, as most of the scheduler's events do.
 *
 * Its argument is out=FILE. A line of FILE has the number of the stretch, from
 * 1, an address, and how often that instruction ran per event.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "marks.h"
#include "qemu.h"

#define COUNTER_BITS	22
#define COUNTERS	(1U << COUNTER_BITS)

int qemu_plugin_version = 1;

static struct counter {
	uint64_t address;
	uint64_t runs;
} counters[COUNTERS];

static unsigned int stretch, rounds;
static FILE *out;

static struct counter *counter_at(uint64_t address)
{
	uint64_t first = address * 0x9e3779b97f4a7c15 >> (64 - COUNTER_BITS);

	for (unsigned int i = 0; i < COUNTERS; i++) {
		struct counter *counter = &counters[(first + i) % COUNTERS];

		if (!counter->address)
			counter->address = address;
		if (counter->address == address)
			return counter;
	}
	errx(1, "profiler: the guest ran more than %u different instructions", COUNTERS);
}

static void start(unsigned int cpu, void *unused)
{
	stretch++;
	rounds = 0;
	for (unsigned int i = 0; i < COUNTERS; i++)
		counters[i].runs = 0;
}

static void count_round(unsigned int cpu, void *unused)
{
	rounds++;
}

static void stop(unsigned int cpu, void *unused)
{
	for (const struct counter *c = counters; c < counters + COUNTERS; c++)
		if (c->runs)
			fprintf(out, "%u %016" PRIx64 " %.4f\n", stretch, c->address,
				(double)c->runs / (rounds * ROUND_EVENTS));
	fflush(out);
}

static uint32_t mark_of(const struct qemu_plugin_insn *insn)
{
	const size_t opcode = strlen(MARK_OPCODE);
	const char *bytes = qemu_plugin_insn_data(insn);
	uint32_t mark = 0;

	if (qemu_plugin_insn_size(insn) == opcode + sizeof(mark) &&
	    !memcmp(bytes, MARK_OPCODE, opcode))
		memcpy(&mark, bytes + opcode, sizeof(mark));
	return mark;
}

static void instrument(uint64_t id, struct qemu_plugin_tb *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
		uint64_t address = qemu_plugin_insn_vaddr(insn);
		uint32_t mark = mark_of(insn);
		qemu_insn_callback *at_mark = mark == MARK_START ? start :
					      mark == MARK_ROUND ? count_round :
					      mark == MARK_STOP ? stop : NULL;

		/* Programs load at random addresses. One counter serves them all. */
		if ((int64_t)address >= 0)
			address = 1;
		if (at_mark)
			qemu_plugin_register_vcpu_insn_exec_cb(insn, at_mark,
							       QEMU_PLUGIN_CB_NO_REGS, NULL);
		else
			qemu_plugin_register_vcpu_insn_exec_inline(insn, QEMU_PLUGIN_INLINE_ADD_U64,
								   &counter_at(address)->runs, 1);
	}
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	if (argc != 1 || strncmp(argv[0], "out=", 4))
		errx(2, "profiler: give out=FILE");
	out = fopen(argv[0] + 4, "w");
	if (!out)
		err(1, "profiler: %s", argv[0] + 4);
	qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The registers of an Intel PMU, for the kernel's own driver on an emulator that has
 * none. We watch the driver's writes to MSRs, and answer RDPMC when it faults.
 *
 * The counters stand still except in a step, which is an ioctl on intelregs in
 * debugfs. In a step each enabled counter gains the code of the event that it is
 * set to count. So an event's count must be its code times the steps for which
 * perf's core took it to be running. The ioctl takes a mask of file descriptors,
 * and returns those of them for which that was so.
 */
#include <linux/debugfs.h>
#include <linux/file.h>
#include <linux/kdebug.h>
#include <linux/module.h>
#include <linux/perf_event.h>

#include <asm/msr-trace.h>
#include <asm/trapnr.h>

#include "intelregs.h"

#define GENERAL		8
#define FIXED		4
#define SLOTS		3
#define MAX_FDS		32

struct registers {
	u64 select[GENERAL], general[GENERAL], fixed[FIXED];
	u64 fixed_control, global_control, metrics;
};

static DEFINE_PER_CPU(struct registers, registers);

static void written(void *unused, unsigned int msr, u64 value, int failed)
{
	struct registers *regs = raw_cpu_ptr(&registers);

	if (msr - MSR_ARCH_PERFMON_EVENTSEL0 < GENERAL)
		regs->select[msr - MSR_ARCH_PERFMON_EVENTSEL0] = value;
	else if (msr - MSR_ARCH_PERFMON_PERFCTR0 < GENERAL)
		regs->general[msr - MSR_ARCH_PERFMON_PERFCTR0] = value;
	else if (msr - MSR_CORE_PERF_FIXED_CTR0 < FIXED)
		regs->fixed[msr - MSR_CORE_PERF_FIXED_CTR0] = value;
	else if (msr == MSR_CORE_PERF_FIXED_CTR_CTRL)
		regs->fixed_control = value;
	else if (msr == MSR_CORE_PERF_GLOBAL_CTRL)
		regs->global_control = value;
	else if (msr == MSR_PERF_METRICS)
		regs->metrics = value;
}

static int faulted(struct notifier_block *block, unsigned long reason, void *data)
{
	struct registers *regs = raw_cpu_ptr(&registers);
	struct die_args *args = data;
	u32 index;
	u64 value;

	if (reason != DIE_TRAP || args->trapnr != X86_TRAP_UD || user_mode(args->regs) ||
	    memcmp((void *)args->regs->ip, "\x0f\x33", 2))
		return NOTIFY_DONE;
	index = args->regs->cx;
	if (index & INTEL_PMC_FIXED_RDPMC_METRICS)
		value = regs->metrics;
	else if (index & INTEL_PMC_FIXED_RDPMC_BASE)
		value = regs->fixed[index % FIXED];
	else
		value = regs->general[index % GENERAL];
	args->regs->ax = lower_32_bits(value);
	args->regs->dx = upper_32_bits(value);
	args->regs->ip += 2;
	return NOTIFY_STOP;
}

static struct notifier_block notifier = { .notifier_call = faulted };

/* On a counter that cannot count it, an event counts nothing. */
static unsigned int gain(unsigned int code, int counter)
{
	if ((code == ONLY_ON_1 && counter != 1) || (code == ONLY_ON_2 && counter != 2))
		return 0;
	return code;
}

static void advance(struct registers *regs)
{
	static const unsigned int fixed_gain[] = { INSTRUCTIONS, CYCLES, REF_CYCLES, SLOTS_GAIN };

	for (int i = 0; i < GENERAL; i++)
		if (regs->global_control & BIT(i) && regs->select[i] & ARCH_PERFMON_EVENTSEL_ENABLE)
			regs->general[i] += gain(regs->select[i] & 0xffff, i);
	for (int i = 0; i < FIXED; i++) {
		if (!(regs->global_control & BIT_ULL(INTEL_PMC_IDX_FIXED + i)) ||
		    !(regs->fixed_control & intel_fixed_bits_by_idx(i, INTEL_FIXED_0_KERNEL)))
			continue;
		regs->fixed[i] += fixed_gain[i];
		if (i == SLOTS)
			regs->metrics = METRICS;
	}
}

static bool is_running_event(struct file *file)
{
	struct perf_event *event = file->private_data;

	return !strcmp(file_dentry(file)->d_name.name, "[perf_event]") &&
	       event->oncpu == smp_processor_id();
}

static long step(struct file *file, unsigned int command, unsigned long fds)
{
	struct file *files[MAX_FDS] = {};
	long running = 0;
	int fd;

	for_each_set_bit(fd, &fds, MAX_FDS)
		files[fd] = fget(fd);
	scoped_guard(irq) {
		advance(this_cpu_ptr(&registers));
		for (fd = 0; fd < MAX_FDS; fd++)
			if (files[fd] && is_running_event(files[fd]))
				running |= BIT(fd);
	}
	for (fd = 0; fd < MAX_FDS; fd++)
		if (files[fd])
			fput(files[fd]);
	return running;
}

static const struct file_operations step_fops = { .owner = THIS_MODULE, .unlocked_ioctl = step };

/* There is no way back: without us, the driver's next RDPMC would be an oops. */
static int __init intelregs_init(void)
{
	int err = register_trace_write_msr(written, NULL);

	if (err)
		return err;
	register_die_notifier(&notifier);
	debugfs_create_file("intelregs", 0600, NULL, NULL, &step_fops);
	return 0;
}

module_init(intelregs_init);
MODULE_DESCRIPTION("Emulates the registers of an Intel PMU, for testing perf's group scheduler");
MODULE_LICENSE("GPL");

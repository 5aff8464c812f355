// SPDX-License-Identifier: GPL-2.0
/*
 * A source of events that knows exactly what it fired.
 *
 * A shot is fire:fire_begin and then fire:fire_end, with an id that no other
 * shot has. The files in /sys/kernel/debug/fire/:
 *
 *   run            write N: the writer fires N shots on its CPU
 *   interrupts     if set, softirqs, hard interrupts and NMIs fire shots too
 *                  during a run, wherever they happen to land
 *   abandon_every  each Nth shot has no end
 *   restart_every  each Nth shot begins twice
 *   totals         a line per context: its number, begins, ends, the sum of
 *                  the begins' values, and the shots that interrupted a shot
 *   reset          write 1: totals and ids start again
 *   stack          read: fires a shot from deep in a call chain, and gives
 *                  the bytes of stack that the shot used
 *   nmi_stack      the same, with the preempt count of an NMI
 */
#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/seq_file.h>

#ifdef CONFIG_X86_LOCAL_APIC
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "compat/hrtimer.h"

#define CREATE_TRACE_POINTS
#include "fire.h"

#define SHOTS_PER_INTERRUPT	8
#define CALL_CHAIN_FRAMES	20
#define STACK_PAINT		0x5a5a5a5aUL

enum fire_context { FIRE_TASK, FIRE_SOFTIRQ, FIRE_HARDIRQ, FIRE_NMI, FIRE_CONTEXTS };

struct fire_totals {
	u64 begins;
	u64 ends;
	s64 sum;
	u64 nested;
};

/* Each context writes only its own slots, and cannot interrupt itself. */
struct fire_cpu {
	struct fire_totals totals[FIRE_CONTEXTS];
	bool firing[FIRE_CONTEXTS];
	atomic_t nmi_sent;
};

static DEFINE_PER_CPU(struct fire_cpu, fire_cpus);
static atomic64_t last_id;
static u32 abandon_every, restart_every;
static bool interrupts;
static struct dentry *folder;

static bool is_nth(u32 id, u32 every)
{
	return every && id % every == 0;
}

static noinline void shoot(enum fire_context context)
{
	struct fire_cpu *cpu = get_cpu_ptr(&fire_cpus);
	struct fire_totals *totals = &cpu->totals[context];
	u64 id = atomic64_inc_return(&last_id);
	s64 value = (s64)(id & 1023) - 600;
	int begins = 1 + is_nth(id, restart_every);

	totals->nested += !!memchr(cpu->firing, true, context);
	WRITE_ONCE(cpu->firing[context], true);
	while (begins--) {
		trace_fire_begin(context, id, value);
		totals->begins++;
		totals->sum += value;
	}
	if (!is_nth(id, abandon_every)) {
		trace_fire_end(context, id, value);
		totals->ends++;
	}
	WRITE_ONCE(cpu->firing[context], false);
	put_cpu_ptr(&fire_cpus);
}

static void shoot_burst(enum fire_context context)
{
	for (int i = 0; i < SHOTS_PER_INTERRUPT; i++)
		shoot(context);
}

#ifdef CONFIG_X86_LOCAL_APIC
static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	if (!atomic_xchg(&this_cpu_ptr(&fire_cpus)->nmi_sent, 0))
		return NMI_DONE;
	shoot_burst(FIRE_NMI);
	return NMI_HANDLED;
}

/* An NMI from another CPU lands anywhere; one's own would land right here. */
static void send_nmi(void)
{
	int cpu = cpumask_next(smp_processor_id(), cpu_online_mask);

	if (cpu >= nr_cpu_ids)
		cpu = cpumask_first(cpu_online_mask);
	if (!atomic_xchg(&per_cpu_ptr(&fire_cpus, cpu)->nmi_sent, 1))
		apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

static int __init claim_nmi(void)
{
	return register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
}

static void release_nmi(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
#else
static void send_nmi(void) { }
static int __init claim_nmi(void) { return 0; }
static void release_nmi(void) { }
#endif

static enum hrtimer_restart on_softirq(struct hrtimer *timer)
{
	shoot_burst(FIRE_SOFTIRQ);
	return HRTIMER_NORESTART;
}

static enum hrtimer_restart on_hardirq(struct hrtimer *timer)
{
	send_nmi();
	shoot_burst(FIRE_HARDIRQ);
	return HRTIMER_NORESTART;
}

/* Only the task arms timers, so however slow the machine, it is not starved. */
static void rearm(struct hrtimer *timer, enum hrtimer_mode mode)
{
	if (!hrtimer_active(timer))
		hrtimer_start(timer, get_random_u32_inclusive(100, 900) * NSEC_PER_USEC, mode);
}

static int run_set(void *unused, u64 shots)
{
	struct hrtimer soft, hard;

	hrtimer_setup_on_stack(&soft, on_softirq, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
	hrtimer_setup_on_stack(&hard, on_hardirq, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	for (; shots && !signal_pending(current); shots--) {
		if (interrupts && shots % 32 == 0) {
			rearm(&soft, HRTIMER_MODE_REL_PINNED_SOFT);
			rearm(&hard, HRTIMER_MODE_REL_PINNED_HARD);
		}
		shoot(FIRE_TASK);
		/* The optimizer of kprobes waits for this, with a lock that others need. */
		cond_resched_tasks_rcu_qs();
	}
	hrtimer_cancel(&soft);
	hrtimer_cancel(&hard);
	destroy_hrtimer_on_stack(&soft);
	destroy_hrtimer_on_stack(&hard);
	/* An NMI that is on its way or being handled still belongs to this run. */
	kick_all_cpus_sync();
	return shots ? -EINTR : 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(run_fops, NULL, run_set, "%llu\n");

static int totals_show(struct seq_file *m, void *unused)
{
	for (int context = 0; context < FIRE_CONTEXTS; context++) {
		struct fire_totals all = {};
		int cpu;

		for_each_possible_cpu(cpu) {
			struct fire_totals *part = &per_cpu_ptr(&fire_cpus, cpu)->totals[context];

			all.begins += part->begins;
			all.ends += part->ends;
			all.sum += part->sum;
			all.nested += part->nested;
		}
		seq_printf(m, "%d %llu %llu %lld %llu\n",
			   context, all.begins, all.ends, all.sum, all.nested);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(totals);

static int reset_set(void *unused, u64 value)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&fire_cpus, cpu), 0, sizeof(struct fire_cpu));
	atomic64_set(&last_id, 0);
	abandon_every = 0;
	restart_every = 0;
	interrupts = false;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(reset_fops, NULL, reset_set, "%llu\n");

/* Paints the unused stack, fires, and looks how far down the paint is gone. */
static noinline __no_sanitize_address size_t measure_shot(unsigned int context)
{
	unsigned long *top = (unsigned long *)current_stack_pointer;
	unsigned long *bottom = end_of_stack(current) + 1, *word;

	guard(irqsave)();
	for (word = bottom; word < top - 16; word++)
		WRITE_ONCE(*word, STACK_PAINT);
	__preempt_count_add(context);
	shoot(FIRE_TASK);
	__preempt_count_sub(context);
	for (word = bottom; READ_ONCE(*word) == STACK_PAINT;)
		word++;
	return (top - word) * sizeof(*word);
}

static noinline size_t fire_descend(int frames, unsigned int context)
{
	size_t used = frames ? fire_descend(frames - 1, context) : measure_shot(context);

	/* Without it the recursion becomes a loop, and leaves no frames. */
	OPTIMIZER_HIDE_VAR(used);
	return used;
}

static int stack_show(struct seq_file *m, void *unused)
{
	seq_printf(m, "%zu\n", fire_descend(CALL_CHAIN_FRAMES, (unsigned long)m->private));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stack);

static int __init fire_init(void)
{
	int err = claim_nmi();

	if (err)
		return err;
	folder = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("run", 0200, folder, NULL, &run_fops);
	debugfs_create_file("reset", 0200, folder, NULL, &reset_fops);
	debugfs_create_file("totals", 0400, folder, NULL, &totals_fops);
	debugfs_create_file("stack", 0400, folder, NULL, &stack_fops);
	debugfs_create_file("nmi_stack", 0400, folder, (void *)(NMI_OFFSET + HARDIRQ_OFFSET),
			    &stack_fops);
	debugfs_create_bool("interrupts", 0600, folder, &interrupts);
	debugfs_create_u32("abandon_every", 0600, folder, &abandon_every);
	debugfs_create_u32("restart_every", 0600, folder, &restart_every);
	return 0;
}
module_init(fire_init);

static void __exit fire_exit(void)
{
	debugfs_remove(folder);
	release_nmi();
}
module_exit(fire_exit);

MODULE_DESCRIPTION("Fires trace events from task, softirq, hardirq and NMI context");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0
/*
 * Causes the waits that no program can cause both cheaply and a known number of times. A real
 * reclaim varies by more than it costs to trace one, so this only calls the probes of its two
 * tracepoints, as the tracepoints themselves would.
 */
#include <linux/completion.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/tracepoint.h>

#include "bench_waits.h"

static DEFINE_MUTEX(contended);
static DECLARE_COMPLETION(asked);
static struct tracepoint *reclaim_begin, *reclaim_end;

static void fire_reclaim(void)
{
	const struct tracepoint_func *probe;

	guard(preempt_notrace)();
	for (probe = rcu_dereference_raw(reclaim_begin->funcs); probe && probe->func; probe++)
		((void (*)(void *, int, gfp_t))probe->func)(probe->data, 0, GFP_HIGHUSER_MOVABLE);
	for (probe = rcu_dereference_raw(reclaim_end->funcs); probe && probe->func; probe++)
		((void (*)(void *, unsigned long))probe->func)(probe->data, 32);
}

static long bench_waits_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	int err;

	switch (command) {
	case BENCH_WAITS_HOLD:
		mutex_lock(&contended);
		err = wait_for_completion_interruptible(&asked);
		mutex_unlock(&contended);
		return err;
	case BENCH_WAITS_ASK:
		complete(&asked);
		mutex_lock(&contended);
		mutex_unlock(&contended);
		return 0;
	case BENCH_WAITS_RECLAIM:
		fire_reclaim();
		return 0;
	default:
		return -ENOTTY;
	}
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = bench_waits_ioctl,
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = BENCH_WAITS_DEVICE,
	.fops = &operations,
};

static void note_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "mm_vmscan_direct_reclaim_begin"))
		reclaim_begin = tracepoint;
	else if (!strcmp(tracepoint->name, "mm_vmscan_direct_reclaim_end"))
		reclaim_end = tracepoint;
}

static int __init bench_waits_init(void)
{
	for_each_kernel_tracepoint(note_tracepoint, NULL);
	return reclaim_begin && reclaim_end ? misc_register(&device) : -ENOENT;
}
module_init(bench_waits_init);

static void __exit bench_waits_exit(void)
{
	misc_deregister(&device);
}
module_exit(bench_waits_exit);

MODULE_DESCRIPTION("Waits for synthtrace's benchmark");
MODULE_LICENSE("GPL");

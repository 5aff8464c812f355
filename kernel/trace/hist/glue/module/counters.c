// SPDX-License-Identifier: GPL-2.0
/*
 * A perf counter with a period of one overflows at each occurrence of its event, and its
 * handler gets the record. A counter dies with its CPU, so it is made anew when that returns.
 */
#include <linux/cpuhotplug.h>
#include <linux/perf_event.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "counters.h"
#include "doubt.h"
#include "perf_stack.h"
#include "witness.h"

/* A counter that could not be renewed is tried again after this long. */
#define RETRY_MS 100

/**
 * struct hist_counters - the counters of one tap
 * @tap: the tap
 * @witness: finds the occurrences that the counters do not deliver
 * @node: its place in running
 * @cpus: for each CPU, its @counter or NULL, and the CPU's @changes when that was made
 */
struct hist_counters {
	struct hist_tap *tap;
	struct hist_witness witness;
	struct list_head node;
	struct {
		struct perf_event *counter;
		unsigned int changes;
	} cpus[];
};

/* The lock covers the list, and the counters of those on it. It nests in the lock of commands. */
static DEFINE_MUTEX(running_lock);
static LIST_HEAD(running);

/* How often each CPU has come online or gone offline */
static DEFINE_PER_CPU(unsigned int, changes);
static enum cpuhp_state hotplug_state, dead_state;

static void deliver(struct perf_event *counter, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct hist_counters *counters = counter->overflow_handler_context;
	struct hist_record_header *record = data->raw->frag.data;
	struct hist_event event = { .record = record };
	u8 depth = record->common_preempt_count;

	hist_witness_delivered(&counters->witness);
	hist_perf_anchor(&event, &counters->witness, regs);
	/* Unlike tracefs, perf counts its own level. Other counters get this record too. */
	if (IS_ENABLED(CONFIG_PREEMPTION) && (depth & 0xf))
		record->common_preempt_count--;
	hist_tap_run(counters->tap, &event);
	record->common_preempt_count = depth;
}

static void close_counter(struct hist_counters *counters, unsigned int cpu)
{
	if (counters->cpus[cpu].counter)
		perf_event_release_kernel(counters->cpus[cpu].counter);
	counters->cpus[cpu].counter = NULL;
}

/* Such a CPU gets its counter when it has arrived. @changed is its earlier count of changes. */
static bool is_in_transit(unsigned int cpu, unsigned int changed)
{
	if (!cpu_active(cpu))
		return true;
	/* A CPU counts its arrival before it becomes active. */
	smp_rmb();
	return changed != READ_ONCE(per_cpu(changes, cpu));
}

static int open_counter(struct hist_counters *counters, unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = hist_tap_call(counters->tap)->event.type,
		.sample_period = 1,
		/* Without the period, an event that has a count would overflow for each unit. */
		.sample_type = PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD,
		.pinned = 1,
	};
	unsigned int changed = READ_ONCE(per_cpu(changes, cpu));
	struct perf_event *counter = NULL;

	close_counter(counters, cpu);
	if (cpu_online(cpu))
		counter = perf_event_create_kernel_counter(&attr, cpu, NULL, deliver, counters);
	if (IS_ERR(counter) && (counter != ERR_PTR(-ENODEV) || !is_in_transit(cpu, changed)))
		return PTR_ERR(counter);
	counters->cpus[cpu].counter = IS_ERR(counter) ? NULL : counter;
	counters->cpus[cpu].changes = changed;
	return 0;
}

static bool renew(struct hist_counters *counters, unsigned int cpu)
{
	unsigned int before = counters->cpus[cpu].changes;
	int err;

	if (before == READ_ONCE(per_cpu(changes, cpu)))
		return true;
	/* No end that the new counter delivers may meet a start from before the gap. */
	if (!counters->witness.tracepoint) {
		guard(preempt)();
		hist_doubt_starts(counters->tap->site);
	}
	err = open_counter(counters, cpu);
	/* Without a witness nobody knows how many occurrences a gap had. Each counts as one. */
	if (!counters->witness.tracepoint) {
		guard(preempt)();
		for (unsigned int n = counters->cpus[cpu].changes - before ?: 1; n; n--)
			hist_tap_miss(counters->tap);
	}
	return !err;
}

static void renew_all(struct work_struct *work)
{
	struct hist_counters *counters;
	unsigned int cpu;

	guard(mutex)(&running_lock);
	list_for_each_entry(counters, &running, node) {
		for_each_possible_cpu(cpu) {
			if (!renew(counters, cpu))
				queue_delayed_work(system_highpri_wq, to_delayed_work(work),
						   msecs_to_jiffies(RETRY_MS));
		}
	}
}

static DECLARE_DELAYED_WORK(renewal, renew_all);

/* This cannot make the counters: that takes event_mutex, under which the hotplug lock nests. */
static int cpu_changes(unsigned int cpu)
{
	WRITE_ONCE(per_cpu(changes, cpu), per_cpu(changes, cpu) + 1);
	mod_delayed_work(system_highpri_wq, &renewal, 0);
	return 0;
}

static void close_all(struct hist_counters *counters)
{
	unsigned int cpu;

	hist_witness_stop(&counters->witness);
	for_each_possible_cpu(cpu)
		close_counter(counters, cpu);
}

static int refuse(struct hist_error *error, const struct hist_tap *tap, int err)
{
	if (err == -ENOMEM)
		return err;
	if (err == -EINTR && (hist_tap_call(tap)->flags & TRACE_EVENT_FL_UPROBE))
		return hist_fail(error, -EBUSY, NULL,
				 "The module cannot hear a uprobe while tracefs is using it");
	return hist_fail(error, err, NULL, "perf refuses to count this event");
}

static int allocate(struct hist_tap *tap)
{
	struct hist_counters *counters;

	if (tap->counters)
		return 0;
	counters = kvzalloc(struct_size(counters, cpus, nr_cpu_ids), GFP_KERNEL);
	if (!counters)
		return -ENOMEM;
	counters->tap = tap;
	if (hist_witness_create(&counters->witness, tap)) {
		kvfree(counters);
		return -ENOMEM;
	}
	tap->counters = counters;
	return 0;
}

void hist_counters_free(struct hist_counters *counters)
{
	if (counters)
		hist_witness_destroy(&counters->witness);
	kvfree(counters);
}

static int start(struct hist_tap *tap, struct hist_error *error)
{
	int err = allocate(tap) ?: hist_witness_start(&tap->counters->witness, error);
	unsigned int cpu;

	if (err)
		return err;
	guard(mutex)(&running_lock);
	for_each_possible_cpu(cpu) {
		err = open_counter(tap->counters, cpu);
		if (err) {
			close_all(tap->counters);
			return refuse(error, tap, err);
		}
	}
	list_add(&tap->counters->node, &running);
	return 0;
}

static void stop(struct hist_tap *tap)
{
	guard(mutex)(&running_lock);
	list_del(&tap->counters->node);
	close_all(tap->counters);
}

static bool suits(const struct hist_tap *tap)
{
	return true;
}

const struct hist_way hist_by_counters = { suits, start, stop };

int hist_counters_init(void)
{
	int state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/synthtrace:online",
					      cpu_changes, NULL);

	if (state < 0)
		return state;
	hotplug_state = state;
	/* A CPU goes on running for a while after perf has taken its counters. */
	state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "trace/synthtrace:dead", NULL,
					  cpu_changes);
	if (state < 0) {
		cpuhp_remove_state_nocalls(hotplug_state);
		cancel_delayed_work_sync(&renewal);
		return state;
	}
	dead_state = state;
	return 0;
}

void hist_counters_exit(void)
{
	cpuhp_remove_state_nocalls(dead_state);
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_delayed_work_sync(&renewal);
}

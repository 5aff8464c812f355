// SPDX-License-Identifier: GPL-2.0
/*
 * A core PMU with a set number of counters, each of which counts nanoseconds.
 * It warns whenever the core breaks the rules in struct pmu's description.
 * It cannot sample, because modules have no perf_event_overflow().
 *
 * It has the habits of x86's driver. It lists its events in the order of their
 * arrival and keeps their constraints by position. It tests a transaction only
 * when that is committed, and gives out counters only when it is enabled.
 *
 * attr.config is a mask of the counters that an event can use; 0 means any.
 * testpmu/CPU/ in debugfs counts the calls that each CPU has had.
 */
#include <linux/cpu.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>

#define MAX_COUNTERS	8

static unsigned int counters = 4;
module_param(counters, uint, 0644);
MODULE_PARM_DESC(counters, "How many counters work, up to 8. The core is not told of a change.");

static unsigned long withheld;
module_param(withheld, ulong, 0644);
MODULE_PARM_DESC(withheld, "A mask of counters that a sibling thread holds. Nor is it told of this.");

static int absent_cpu = -1;
module_param(absent_cpu, int, 0644);
MODULE_PARM_DESC(absent_cpu, "A CPU that does not have this PMU");

static bool free_running;
module_param(free_running, bool, 0644);
MODULE_PARM_DESC(free_running, "Count while the PMU is disabled, too. Set it with no event open.");

/**
 * struct testpmu_cpu - one CPU's unit
 * @events: The events that it has, in the order of their arrival.
 * @nr_events: How many there are.
 * @nr_before: How many there were when the open transaction began.
 * @constraints: The counters that an event can use, at the position that it had
 *	when it arrived, which is its hw.last_tag. ->del() does not move these.
 * @solution: Which event is to have each counter once the PMU is enabled.
 * @solved: There is a new @solution.
 * @txn: The flags of the open transaction, or 0.
 * @disabled: The clock is stopped.
 * @clock: If @disabled the count, otherwise its offset from local_clock().
 * @adds: Calls of ->add(), failed ones too.
 * @dels: Calls of ->del(), but for those that undo a transaction.
 * @solves: How often it has tested whether its events fit.
 * @batches: How often the PMU has been disabled.
 */
struct testpmu_cpu {
	struct perf_event *events[MAX_COUNTERS];
	unsigned int nr_events, nr_before;
	unsigned long constraints[MAX_COUNTERS];
	struct perf_event *solution[MAX_COUNTERS];
	bool solved;
	unsigned int txn;
	bool disabled;
	u64 clock;
	unsigned long adds, dels, solves, batches;
};

/**
 * struct matching - pairs of an event and a counter
 * @usable: For each event, the counters that it can use.
 * @holder: For each counter in @used, the event that has it.
 * @used: The counters that are taken.
 * @count: How many events there are.
 */
struct matching {
	unsigned long usable[MAX_COUNTERS];
	u8 holder[MAX_COUNTERS];
	unsigned long used;
	unsigned int count;
};

static DEFINE_PER_CPU(struct testpmu_cpu, units);
static struct dentry *directory;
static struct pmu testpmu;

static u64 unit_clock(void)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	if (READ_ONCE(free_running))
		return local_clock();
	return unit->disabled ? unit->clock : local_clock() + unit->clock;
}

static void testpmu_disable(struct pmu *pmu)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	WARN_ON_ONCE(unit->disabled);
	unit->clock = unit_clock();
	unit->disabled = true;
	unit->batches++;
}

static void testpmu_enable(struct pmu *pmu)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	WARN_ON_ONCE(!unit->disabled || unit->txn == PERF_PMU_TXN_ADD);
	for (int i = 0; unit->solved && i < MAX_COUNTERS; i++)
		if (unit->solution[i])
			unit->solution[i]->hw.idx = i;
	unit->solved = false;
	unit->clock -= local_clock();
	unit->disabled = false;
}

static unsigned long usable_counters(struct perf_event *event)
{
	unsigned long all = BIT(min_t(unsigned int, READ_ONCE(counters), MAX_COUNTERS)) - 1;

	return event->attr.config ? all & event->attr.config : all;
}

/* Finds @event a counter that is not in *@tried, moving other events to make room. */
static bool place(struct matching *matching, unsigned int event, unsigned long *tried)
{
	unsigned long usable = matching->usable[event];
	unsigned int i;

	if (usable & ~matching->used) {
		i = __ffs(usable & ~matching->used);
		matching->used |= BIT(i);
		matching->holder[i] = event;
		return true;
	}
	for_each_set_bit(i, &usable, MAX_COUNTERS) {
		if (!__test_and_set_bit(i, tried) && place(matching, matching->holder[i], tried)) {
			matching->holder[i] = event;
			return true;
		}
	}
	return false;
}

static bool match(struct matching *matching, unsigned long usable)
{
	unsigned long tried = 0;

	if (matching->count == MAX_COUNTERS)
		return false;
	matching->usable[matching->count] = usable;
	return place(matching, matching->count++, &tried);
}

static int solve(struct testpmu_cpu *unit)
{
	unsigned long available = ~READ_ONCE(withheld);
	struct matching matching = {};

	unit->solves++;
	for (int i = 0; i < unit->nr_events; i++)
		if (!match(&matching, unit->constraints[unit->events[i]->hw.last_tag] & available))
			return -EAGAIN;
	memset(unit->solution, 0, sizeof(unit->solution));
	for (unsigned long used = matching.used; used; used &= used - 1)
		unit->solution[__ffs(used)] = unit->events[matching.holder[__ffs(used)]];
	unit->solved = true;
	return 0;
}

static void update(struct perf_event *event)
{
	u64 now = unit_clock();

	local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static void testpmu_start(struct perf_event *event, int flags)
{
	WARN_ON_ONCE(!(event->hw.state & PERF_HES_STOPPED));
	event->hw.state = 0;
	local64_set(&event->hw.prev_count, unit_clock());
	perf_event_update_userpage(event);
}

static void testpmu_stop(struct perf_event *event, int flags)
{
	if (event->hw.state & PERF_HES_STOPPED)
		return;
	update(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int testpmu_add(struct perf_event *event, int flags)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);
	unsigned int position = unit->nr_events;

	WARN_ON_ONCE(!irqs_disabled() || !unit->disabled);
	WARN_ON_ONCE(smp_processor_id() == READ_ONCE(absent_cpu));
	WARN_ON_ONCE(event->cpu != -1 && event->cpu != smp_processor_id());
	WARN_ON_ONCE(event->aux_event && event->aux_event->state != PERF_EVENT_STATE_ACTIVE);
	WARN_ON_ONCE(!(event->hw.state & PERF_HES_STOPPED));
	unit->adds++;
	if (position == MAX_COUNTERS)
		return -EAGAIN;
	/*
	 * After a gap has closed, the last event's constraint lies where this one's is
	 * about to go. The stock scheduler lets that happen at times.
	 */
	WARN_ON_ONCE(IS_ENABLED(CONFIG_PERF_GROUPS_SYNTHTRACE) && position &&
		     unit->events[position - 1]->hw.last_tag != position - 1);
	event->hw.idx = -1;
	event->hw.last_tag = position;
	unit->constraints[position] = usable_counters(event);
	unit->events[unit->nr_events++] = event;
	if (!unit->txn && solve(unit)) {
		unit->nr_events--;
		return -EAGAIN;
	}
	if (flags & PERF_EF_START)
		testpmu_start(event, PERF_EF_RELOAD);
	return 0;
}

/* Returns -1, and warns, if @event is not on this CPU's unit. */
static int position_of(struct testpmu_cpu *unit, struct perf_event *event)
{
	int i = unit->nr_events - 1;

	while (i >= 0 && unit->events[i] != event)
		i--;
	WARN_ON_ONCE(i < 0);
	return i;
}

static void testpmu_del(struct perf_event *event, int flags)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);
	int i = position_of(unit, event);

	WARN_ON_ONCE(!irqs_disabled() || !unit->disabled);
	if (i < 0)
		return;
	if (unit->txn) {
		/* A transaction can only take back what it added. */
		WARN_ON_ONCE(i < unit->nr_before);
	} else {
		/* x86's driver would stop the counter that the event last had. */
		WARN_ON_ONCE(event->hw.idx < 0);
		unit->dels++;
	}
	testpmu_stop(event, PERF_EF_UPDATE);
	for (unit->nr_events--; i < unit->nr_events; i++)
		unit->events[i] = unit->events[i + 1];
	perf_event_update_userpage(event);
}

static void testpmu_read(struct perf_event *event)
{
	if (position_of(this_cpu_ptr(&units), event) >= 0 && !(event->hw.state & PERF_HES_STOPPED))
		update(event);
}

static void testpmu_start_txn(struct pmu *pmu, unsigned int flags)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	WARN_ON_ONCE(unit->txn);
	unit->txn = flags;
	unit->nr_before = unit->nr_events;
}

static void testpmu_cancel_txn(struct pmu *pmu)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	WARN_ON_ONCE(!unit->txn || unit->nr_events != unit->nr_before);
	unit->txn = 0;
}

static int testpmu_commit_txn(struct pmu *pmu)
{
	struct testpmu_cpu *unit = this_cpu_ptr(&units);

	WARN_ON_ONCE(!unit->txn);
	if (unit->txn == PERF_PMU_TXN_ADD && solve(unit))
		return -EAGAIN;
	unit->txn = 0;
	return 0;
}

/* Like a real driver, refuses a group that would not fit on an empty PMU. */
static bool group_fits(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *member;
	struct matching matching = {};
	bool fits = match(&matching, usable_counters(event));

	if (leader == event)
		return fits;
	if (leader->pmu == &testpmu)
		fits &= match(&matching, usable_counters(leader));
	for_each_sibling_event(member, leader)
		if (member->pmu == &testpmu)
			fits &= match(&matching, usable_counters(member));
	return fits;
}

static int testpmu_event_init(struct perf_event *event)
{
	if (event->attr.type != testpmu.type)
		return -ENOENT;
	if (!group_fits(event))
		return -EINVAL;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	return 0;
}

static int testpmu_aux_output_match(struct perf_event *aux_event)
{
	return 1;
}

static bool testpmu_filter(struct pmu *pmu, int cpu)
{
	return cpu == READ_ONCE(absent_cpu);
}

static int migrate_set(void *data, u64 cpu)
{
	guard(cpus_read_lock)();
	if (cpu > 1 || !cpu_online(0) || !cpu_online(1))
		return -EINVAL;
	perf_pmu_migrate_context(&testpmu, !cpu, cpu);
	return 0;
}

DEFINE_DEBUGFS_ATTRIBUTE(migrate_fops, NULL, migrate_set, "%llu\n");

PMU_FORMAT_ATTR(counters, "config:0-7");

static struct attribute *format_attrs[] = { &format_attr_counters.attr, NULL };
static const struct attribute_group format_group = { .name = "format", .attrs = format_attrs };
static const struct attribute_group *attr_groups[] = { &format_group, NULL };

static struct pmu testpmu = {
	.module			= THIS_MODULE,
	.task_ctx_nr		= perf_hw_context,
	.capabilities		= PERF_PMU_CAP_AUX_OUTPUT | PERF_PMU_CAP_NO_INTERRUPT,
	.attr_groups		= attr_groups,
	.event_init		= testpmu_event_init,
	.pmu_enable		= testpmu_enable,
	.pmu_disable		= testpmu_disable,
	.add			= testpmu_add,
	.del			= testpmu_del,
	.start			= testpmu_start,
	.stop			= testpmu_stop,
	.read			= testpmu_read,
	.start_txn		= testpmu_start_txn,
	.commit_txn		= testpmu_commit_txn,
	.cancel_txn		= testpmu_cancel_txn,
	.aux_output_match	= testpmu_aux_output_match,
	.filter			= testpmu_filter,
};

static int __init testpmu_init(void)
{
	int cpu, err = perf_pmu_register(&testpmu, "testpmu", -1);

	if (err)
		return err;
	directory = debugfs_create_dir("testpmu", NULL);
	/* Writing 0 or 1 moves the other CPU's events there, as an uncore driver does. */
	debugfs_create_file_unsafe("migrate", 0200, directory, NULL, &migrate_fops);
	for_each_possible_cpu(cpu) {
		struct testpmu_cpu *unit = per_cpu_ptr(&units, cpu);
		struct dentry *calls;
		char name[12];

		snprintf(name, sizeof(name), "%d", cpu);
		calls = debugfs_create_dir(name, directory);
		debugfs_create_ulong("adds", 0400, calls, &unit->adds);
		debugfs_create_ulong("dels", 0400, calls, &unit->dels);
		debugfs_create_ulong("solves", 0400, calls, &unit->solves);
		debugfs_create_ulong("batches", 0400, calls, &unit->batches);
	}
	return 0;
}

static void __exit testpmu_exit(void)
{
	debugfs_remove(directory);
	perf_pmu_unregister(&testpmu);
}

module_init(testpmu_init);
module_exit(testpmu_exit);
MODULE_DESCRIPTION("A PMU for testing perf's group scheduler");
MODULE_LICENSE("GPL");

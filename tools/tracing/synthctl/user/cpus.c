// SPDX-License-Identifier: GPL-2.0
/* Listens to the scheduler. The idle task has an entry like any other, which means nothing. */
#include <hist/glue/user/user.h>

#include "user/cpus.h"
#include "util/util.h"

struct last_switch *last_switches;
u64 places_since;
void (*cpus_on_switch)(const struct record *record, const struct hist_holder *prev);

static bool takes_names;

enum { PREV_COMM, PREV_PID, PREV_PRIO, PREV_STATE, NEXT_COMM, NEXT_PID, NEXT_PRIO };

static __always_inline struct task *place(const struct watch *watch, const struct record *record,
					  int comm_field, struct hist_holder *holder, s32 state)
{
	struct task *task;

	memcpy(holder->comm, watch_bytes(watch, record, comm_field), COMM_SIZE);
	holder->pid = get_unaligned((const s32 *)watch_bytes(watch, record, comm_field + 1));
	holder->prio = get_unaligned((const s32 *)watch_bytes(watch, record, comm_field + 2));
	task = task_get(holder->pid);
	task->state = state;
	task->prio = holder->prio;
	task->cpu = record->cpu;
	task->placed = record->time;
	if (unlikely(!*task->comm) && takes_names)
		task_set_comm(task, holder->comm);
	return task;
}

static void hear_switch(void *data, const struct record *record)
{
	struct last_switch *last = &last_switches[record->cpu];
	s32 state = watch_number(data, record, PREV_STATE) & U16_MAX;
	struct hist_holder prev;
	struct task *task = place(data, record, PREV_COMM, &prev, state);

	task->switches++;
	if (unlikely(state & STATE_GONE) && task->pid)
		task_exit(task);
	place(data, record, NEXT_COMM, &last->next, STATE_ON_CPU);
	last->time = record->time;
	if (cpus_on_switch)
		cpus_on_switch(record, &prev);
}

enum { WOKEN, WOKEN_PRIO, WOKEN_CPU };

/* A task may be woken before it has left its CPU. Until its first switch only this shows that. */
static void hear_wakeup(void *data, const struct record *record)
{
	struct task *task = task_get(watch_number(data, record, WOKEN));
	u32 cpu = watch_number(data, record, WOKEN_CPU);

	if (task_is_on_cpu(task) || task->pid == record_pid(record) || cpu >= hist_user_cpus)
		return;
	task->state = 0;
	task->prio = watch_number(data, record, WOKEN_PRIO);
	task->cpu = cpu;
	task->placed = record->time;
}

static struct watch switches = {
	{ "sched", "sched_switch", .order = ORDER_CPUS, .hear = hear_switch },
	{
		{ "prev_comm", COMM_SIZE }, { "prev_pid", 4 }, { "prev_prio", 4 },
		{ "prev_state", 4 }, { "next_comm", COMM_SIZE }, { "next_pid", 4 },
		{ "next_prio", 4 },
	},
};

#define WAKEUP_WATCH(event) {									\
	{ "sched", event, .is_optional = true, .order = ORDER_CPUS, .hear = hear_wakeup },	\
	{ { "pid", 4 }, { "prio", 4 }, { "target_cpu", 4 } },					\
}

static struct watch wakeups = WAKEUP_WATCH("sched_wakeup");
static struct watch first_wakeups = WAKEUP_WATCH("sched_wakeup_new");

int cpus_start(bool needs_wakeups)
{
	last_switches = must_zalloc(hist_user_cpus, sizeof(*last_switches));
	places_since = 1;
	/* A recording without renamings keeps to one name for each task. */
	takes_names = reader_is_live(run_reader);
	wakeups.listener.is_passive = !needs_wakeups;
	first_wakeups.listener.is_passive = !needs_wakeups;
	return watch_start(&switches) ?: watch_start(&wakeups) ?: watch_start(&first_wakeups);
}

void cpus_stop(void)
{
	free(last_switches);
	last_switches = NULL;
	cpus_on_switch = NULL;
}

void cpus_note_gap(const struct gap *gap)
{
	if (!last_switches)
		return;
	last_switches[gap->cpu] = (struct last_switch){};
	places_since = max(places_since, gap->until);
}

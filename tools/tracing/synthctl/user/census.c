// SPDX-License-Identifier: GPL-2.0
/*
 * A program cannot hold tasks still. So /proc is read while sched_switch is being recorded, and
 * the census is then taken at one later moment in the stream of records. A task that has had no
 * event by then is still as /proc showed it, and for any other the events are right.
 */
#include <unistd.h>

#include "user/calls.h"
#include "user/census.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/formats.h"
#include "user/ids.h"
#include "user/needs.h"
#include "user/proc.h"
#include "user/sites.h"
#include "user/sleepers.h"
#include "user/stack_ids.h"
#include "user/states.h"
#include "user/target.h"
#include "util/util.h"

/* No event of the kernel has this number. */
#define CENSUS_ID	0xfffc

/* A task that has a CPU gains a tick of CPU time within this many waits for one. */
#define MAX_TICKS	8

struct census_record {
	struct record_common common;
	char prev_comm[COMM_SIZE];
	s32 prev_pid, prev_prio;
	long prev_state;
	char next_comm[COMM_SIZE];
	s32 next_pid, next_prio;
	u64 round;
	u32 task_cpu, stack;
	u64 stack_id, user_stack_id;
	unsigned long frames[HIST_DEEP_WORDS];
};

#define FIELD(member, type, ...) \
	{ #member, type, offsetof(struct census_record, member), __VA_ARGS__ }

static const struct hist_record_field fields[] = {
	FIELD(prev_comm, "char[16]", COMM_SIZE),
	FIELD(prev_pid, "pid_t", sizeof(s32), true),
	FIELD(prev_prio, "int", sizeof(s32), true),
	FIELD(prev_state, "long", sizeof(long), true),
	FIELD(next_comm, "char[16]", COMM_SIZE),
	FIELD(next_pid, "pid_t", sizeof(s32), true),
	FIELD(next_prio, "int", sizeof(s32), true),
	FIELD(round, "u64", sizeof(u64)),
	FIELD(task_cpu, "unsigned int", sizeof(u32)),
	FIELD(stack, "__data_loc unsigned long[]", sizeof(u32), .is_stack = true),
	FIELD(stack_id, "u64", sizeof(u64)),
	FIELD(user_stack_id, "u64", sizeof(u64)),
};

/**
 * struct sighting - a thread as /proc showed it
 * @thread: its file stat
 * @pid: its id in events
 * @is_running: its CPU time has grown since
 */
struct sighting {
	struct proc_thread thread;
	s32 pid;
	bool is_running;
};

/* The site for which a census has been asked, or NULL; and what has been gathered for it. */
static struct hist_site *asked;
static u64 asked_round;
static s32 writer;
static struct sighting *sightings;
static size_t nr_sightings;

void census_describe(struct hist_site *site)
{
	site->id = CENSUS_ID;
	site->fields = fields;
	site->nr_fields = countof(fields);
}

int census_file_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_site *site = hist_site_look_up(place->instance, OWN_SYSTEM, CENSUS_EVENT);
	u64 number;

	if (kstrtou64(text, 0, &number))
		return -EINVAL;
	if (IS_ERR(site))
		return PTR_ERR(site);
	if (list_empty(&site->listeners))
		return 0;
	if (asked)
		return -EBUSY;
	site->holds++;
	asked = site;
	asked_round = number;
	return 0;
}

bool census_is_asked(void)
{
	return asked;
}

static struct census_record describe(s32 pid, const char *comm, s32 prio, s32 state, u32 cpu)
{
	struct census_record record = {
		.common = { CENSUS_ID, .pid = writer },
		.prev_pid = pid, .next_pid = pid, .prev_prio = prio, .next_prio = prio,
		.prev_state = state, .round = asked_round, .task_cpu = cpu,
		.stack = sizeof(record.frames) << 16 | offsetof(struct census_record, frames),
	};

	memcpy(record.prev_comm, comm, COMM_SIZE);
	memcpy(record.next_comm, comm, COMM_SIZE);
	return record;
}

/* Reading a stack takes as long as all the rest, so it is left out where it would be unused. */
static bool wants(const struct sighting *seen, const char *field)
{
	const struct proc_thread *thread = &seen->thread;
	struct census_record data = describe(seen->pid, thread->comm, thread->prio, thread->state,
					     thread->cpu);
	const struct hist_listener *listener;
	bool wanted = false;

	reader_lock(run_reader);
	running = &(struct record){ .data = &data };
	list_for_each_entry(listener, &asked->listeners, node)
		wanted |= listener_mentions(listener, field) &&
			  (!listener->filter || hist_filter_match(listener->filter, &data)) &&
			  (!listener_mentions(listener, "only(in_target(prev_pid))") ||
			   target_includes(seen->pid));
	running = NULL;
	reader_unlock(run_reader);
	return wanted;
}

static void sight(const struct proc_thread *thread, void *unused)
{
	struct sighting seen = { *thread };
	bool is_followed, in_user;

	reader_lock(run_reader);
	seen.pid = id_from_proc(thread->pid);
	is_followed = states_want(seen.pid) && !(thread->state & STATE_GONE);
	if (is_followed)
		calls_read(thread, seen.pid);
	reader_unlock(run_reader);
	if (seen.pid < 0 || (thread->state & STATE_GONE) || thread->cpu >= hist_user_cpus)
		return;
	in_user = (is_followed && states_asked->stacks[HIST_USER_STACK]) ||
		  (asked && wants(&seen, "user_stack_id"));
	if (is_followed || in_user ||
	    (asked && (wants(&seen, "stack_id") || wants(&seen, "stack"))))
		sleepers_read(thread, seen.pid, in_user);
	sightings = must_grow(sightings, nr_sightings, sizeof(seen));
	sightings[nr_sightings++] = seen;
}

/* /proc has one state for running and for waiting. On a CPU without a switch, either may be so. */
static bool is_in_doubt(const struct sighting *seen)
{
	const struct task *task = task_find(seen->pid);
	const struct last_switch *last = &last_switches[seen->thread.cpu];

	return !seen->thread.state && !last->time && !last->next.pid &&
	       !(task && task_is_placed(task));
}

static void give_cpu(const struct sighting *seen)
{
	struct hist_holder *holder = &last_switches[seen->thread.cpu].next;

	holder->pid = seen->pid;
	holder->prio = seen->thread.prio;
	memcpy(holder->comm, seen->thread.comm, COMM_SIZE);
}

/* Gives each CPU in doubt to the task whose time grows. Returns whether any doubt is left. */
static bool find_runners(void)
{
	bool doubts = false;

	reader_sync(run_reader);
	reader_lock(run_reader);
	for (struct sighting *seen = sightings; seen < sightings + nr_sightings; seen++) {
		struct proc_thread now = seen->thread;

		if (!is_in_doubt(seen) || !proc_read_thread(&now))
			continue;
		seen->is_running = now.ticks != seen->thread.ticks;
		doubts |= !seen->is_running;
		if (seen->is_running)
			give_cpu(seen);
	}
	reader_unlock(run_reader);
	return doubts;
}

void census_prepare(void)
{
	if (!last_switches || !reader_is_live(run_reader))
		return;
	writer = id_from_ours(getpid());
	proc_visit(sight, NULL);
	sleepers_walk();
	for (int tick = 0; tick < MAX_TICKS && find_runners(); tick++)
		usleep(PROC_TICK_NS / NSEC_PER_USEC);
}

static void place_as_seen(const struct sighting *seen, u64 time)
{
	struct task *task = task_get(seen->pid);

	if (task_is_placed(task) || task_has_exited(task))
		return;
	task->state = seen->is_running ? STATE_ON_CPU : seen->thread.state;
	task->prio = seen->thread.prio;
	task->cpu = seen->thread.cpu;
	task->placed = max(time, places_since);
}

static void report(struct task *task, void *time)
{
	struct hist_stacks *stacks = hist_stacks_find(asked->instance);
	struct census_record data;

	if (!task->pid || !task_is_placed(task) || task->state == STATE_ON_CPU ||
	    (task->state & STATE_GONE))
		return;
	data = describe(task->pid, facts_comm(task->pid), task->prio, task->state, task->cpu);
	sleepers_stack(task->pid, data.frames);
	if (stacks) {
		data.stack_id = stack_id_in_kernel(stacks, data.frames);
		data.user_stack_id = sleepers_user_stack(task->pid, stacks);
	}
	hist_shallow(data.frames);
	site_run(asked, &(struct record){ *(u64 *)time, &data, .size = sizeof(data) });
	running = NULL;
}

void census_fire(void)
{
	u64 time = reader_time(run_reader);

	for (size_t i = 0; i < nr_sightings; i++)
		place_as_seen(&sightings[i], time);
	free(sightings);
	sightings = NULL;
	nr_sightings = 0;
	if (asked) {
		tasks_visit(report, &time);
		asked->holds--;
	}
	asked = NULL;
}

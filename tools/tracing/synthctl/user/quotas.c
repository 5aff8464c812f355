// SPDX-License-Identifier: GPL-2.0
/*
 * The scheduler has no tracepoint for throttling, so two kprobes see it begin and end. The first
 * of their functions sometimes finds more time for the group and does nothing. So a throttling
 * is logged when it ends, and begins at the last call before that.
 *
 * From Linux 6.18 on, a throttled group stays queued, and each of its tasks stops itself on the way
 * to user mode. A third kprobe sees that, and cannot be set on an earlier kernel.
 */
#include <hist/glue/user/user.h>

#include "system/btf.h"
#include "user/groups.h"
#include "user/quotas.h"
#include "user/watch.h"
#include "util/words.h"

/* The last call of either function for one group. */
struct call {
	u64 cgroup, time;
	bool throttles;
};

/**
 * struct quotas - the throttlings of one CPU
 * @log: those that have ended
 * @calls: for the groups that had one last
 * @unknown_until: a group that is not among @calls had none after this time
 */
static struct quotas {
	struct hist_throttles log;
	struct call calls[HIST_THROTTLE_GROUPS];
	u64 unknown_until;
} *of_cpus;

static struct call *find_call(struct quotas *quotas, u64 cgroup)
{
	for (size_t i = 0; i < countof(quotas->calls); i++)
		if (quotas->calls[i].cgroup == cgroup)
			return &quotas->calls[i];
	return NULL;
}

static struct call *add_call(struct quotas *quotas, u64 cgroup)
{
	struct call *oldest = quotas->calls;

	for (size_t i = 1; i < countof(quotas->calls); i++)
		if (quotas->calls[i].time < oldest->time)
			oldest = &quotas->calls[i];
	quotas->unknown_until = max(quotas->unknown_until, oldest->time);
	*oldest = (struct call){ cgroup, quotas->unknown_until };
	return oldest;
}

enum { CPU, CGROUP, HIERARCHY };

/* The groups of a version 1 hierarchy are not those that tasks are known by. */
static void note_call(const struct watch *watch, const struct record *record, bool throttles)
{
	u64 cpu = watch_number(watch, record, CPU), cgroup = watch_number(watch, record, CGROUP);
	struct call *call;

	if (cpu >= hist_user_cpus || watch_number(watch, record, HIERARCHY))
		return;
	call = find_call(&of_cpus[cpu], cgroup) ?: add_call(&of_cpus[cpu], cgroup);
	if (!throttles)
		hist_throttles_add(&of_cpus[cpu].log, cgroup, cgroup, call->time, record->time);
	*call = (struct call){ cgroup, record->time, throttles };
}

static void hear_begin(void *data, const struct record *record)
{
	note_call(data, record, true);
}

static void hear_end(void *data, const struct record *record)
{
	note_call(data, record, false);
}

/* The function does nothing if the group has been released meanwhile. */
static void hear_stop(void *data, const struct record *record)
{
	struct task *task = task_get(record_pid(record));

	if (quotas_note_open(record->cpu, task->cgroup, record->time))
		task->stopped_at = task->switches + 1;
}

static struct watch stops = { { .name = "stop", .hear = hear_stop }, .is_frequent = true };

/* A task that has not switched yet may have been stopped before the run. */
enum hist_hold quotas_hold(const struct task *task)
{
	if (!watch_is_on(&stops))
		return HIST_HELD_BY_ALL;
	return task->stopped_at == task->switches ? HIST_HELD_AT_FIRST : HIST_NOT_HELD;
}

static const char *arguments(void)
{
	const char *cgroup = btf_fetch("$arg1", "cfs_rq.tg task_group.css.cgroup");
	const char *cpu = btf_fetch("$arg1", "cfs_rq.rq rq.cpu");
	const char *id = btf_fetch(cgroup, "cgroup.kn kernfs_node.id");
	const char *root = btf_fetch(cgroup, "cgroup.root cgroup_root.hierarchy_id");

	if (!cpu || !id || !root)
		return NULL;
	return textf("cpu_of=%s:u32 id=%s:u64 root=%s:u32", cpu, id, root);
}

#define QUOTA_WATCH(event, function) \
	{ { .name = event, .hear = function }, { { "cpu_of", 4 }, { "id", 8 }, { "root", 4 } } }

void quotas_start(void)
{
	static struct watch begins = QUOTA_WATCH("throttle", hear_begin);
	static struct watch ends = QUOTA_WATCH("unthrottle", hear_end);
	const char *fetches = reader_is_live(run_reader) ? arguments() : NULL;

	of_cpus = must_zalloc(hist_user_cpus, sizeof(*of_cpus));
	if (!fetches || watch_start_probe(&begins, "throttle_cfs_rq", fetches))
		return;
	watch_start_probe(&ends, "unthrottle_cfs_rq", fetches);
	/* A refused probe would leave an entry in error_log. */
	if (btf_fetch("$arg1", "task_struct.sched_throttle_work"))
		watch_start_probe(&stops, "throttle_cfs_rq_work", "");
}

void quotas_stop(void)
{
	free(of_cpus);
	of_cpus = NULL;
}

const struct hist_throttles *quotas_of(unsigned int cpu)
{
	return &of_cpus[cpu].log;
}

u64 quotas_note_open(unsigned int cpu, u64 cgroup, u64 time)
{
	struct quotas *quotas = &of_cpus[cpu];
	u64 highest = 0;

	/* On most machines nothing is ever throttled. */
	for (; cgroup && quotas->calls[0].cgroup; cgroup = group_parent(cgroup)) {
		const struct call *call = find_call(quotas, cgroup);

		if (call && call->throttles) {
			hist_throttles_add(&quotas->log, cgroup, cgroup, call->time, time);
			highest = cgroup;
		}
	}
	return highest;
}

// SPDX-License-Identifier: GPL-2.0
/* Starts a watch, cuts the stretches of its threads, and stops it. */
#include <linux/sched/signal.h>

#include "../../core/env.h"
#include "census.h"
#include "clock.h"
#include "recorder.h"
#include "scratch.h"
#include "states.h"
#include "target.h"
#include "task_info.h"
#include "watch.h"

/* A watch has room for the threads that exist at its start, and for this many more. */
#define SPARE_THREADS 32768

static LIST_HEAD(watches);

static struct hist_watch *find(const struct hist_site *site)
{
	struct hist_watch *watch;

	list_for_each_entry(watch, &watches, node) {
		if (watch->site == site)
			return watch;
	}
	return NULL;
}

static void count_task(void *count, struct task_struct *task)
{
	++*(size_t *)count;
}

/* The task is off its CPU, and cannot get one without the lock that we hold. */
static void join_off_cpu(struct hist_watch *watch, struct task_struct *task,
			 const struct hist_sleeper_stack *user)
{
	unsigned long *stack = raw_cpu_ptr(watch->cpus)->stack;
	unsigned int state = READ_ONCE(task->__state);
	const struct hist_rule *rule = NULL;
	struct hist_departure departure;
	struct hist_watched *watched;

	if (state & (TASK_NEW | TASK_DEAD) || !hist_watch_wants(watch, task))
		return;
	watched = hist_watch_add(watch, task);
	if (!watched)
		return;
	hist_switch_stack(&watch->switch_site, task, stack,
			  hist_watch_depth(watch, HIST_KERNEL_STACK));
	if (watch->request.stacks[HIST_KERNEL_STACK])
		watched->thread.stacks[HIST_KERNEL_STACK] =
			hist_kernel_stack_id(&watch->taker, stack);
	watched->thread.stacks[HIST_USER_STACK] =
		hist_sleeper_stack_holds(user, task) ? user->id : HIST_LOST_STACK;
	/* One that is queued with another state was preempted on its way to sleep. */
	if (state != TASK_RUNNING && !task_is_runnable(task))
		rule = hist_sleeper_rule(&watch->rules, hist_shallow(stack));
	hist_watch_describe(&departure, task, rule);
	hist_thread_begin(&watched->thread, &departure, hist_global_clock());
}

static bool wants_user_stack(const struct hist_watch *watch, const struct task_struct *task)
{
	guard(preempt)();
	return watch->request.stacks[HIST_USER_STACK] && hist_watch_wants(watch, task);
}

static void look_at_task(void *data, struct task_struct *task)
{
	struct hist_watch *watch = data;
	struct hist_watch_bucket *bucket = hist_bucket_of(watch, task);
	struct hist_sleeper_stack user = { HIST_NO_STACK };

	if (wants_user_stack(watch, task))
		user = hist_take_sleeper_stack(&watch->taker, task);

	guard(rcu)();
	guard(irqsave)();
	arch_spin_lock(&bucket->lock);
	if (pid_alive(task) && !hist_watched_in(bucket, task) && !hist_task_on_cpu(task)) {
		/* Pairs with finish_task(), which comes after the task's last steps. */
		smp_rmb();
		join_off_cpu(watch, task, &user);
	}
	arch_spin_unlock(&bucket->lock);
}

static void cut_thread(struct hist_watch *watch, struct hist_watched *watched)
{
	u64 now = hist_global_clock(), wait = hist_thread_queued_for(&watched->thread, now);

	hist_thread_cut(&watched->thread,
			hist_shares_get_so_far(watch->recorder, watched->task, now, wait), now);
	hist_shares_put(watch->recorder);
}

static void cut_bucket(struct hist_watch *watch, struct hist_watch_bucket *bucket)
{
	struct hist_watched *watched, *next;

	guard(irqsave)();
	arch_spin_lock(&bucket->lock);
	for (watched = bucket->first; watched; watched = next) {
		next = watched->next;
		cut_thread(watch, watched);
		if (watch->is_stopping)
			hist_watch_remove(watched);
	}
	arch_spin_unlock(&bucket->lock);
}

static void cut(struct hist_watch *watch)
{
	for (size_t i = 0; i < ARRAY_SIZE(watch->buckets); i++) {
		if (!READ_ONCE(watch->buckets[i].first))
			continue;
		cut_bucket(watch, &watch->buckets[i]);
		cond_resched();
	}
}

/* The probes cannot be added at one instant, so they take threads only once all are there. */
static int follow_all(struct hist_watch *watch)
{
	int err;

	watch->is_starting = true;
	watch->is_stopping = true;
	watch->switch_iterator = hist_tracepoint("sched_switch")->iterator;
	watch->waking_iterator = hist_tracepoint("sched_waking")->iterator;
	err = hist_follow(hist_watch_followers, watch);
	if (err)
		return err;
	/* A switch that began without our probe has interrupts off, so it is over after this. */
	kick_all_cpus_sync();
	err = hist_switch_site_find(&watch->switch_site);
	if (!err) {
		WRITE_ONCE(watch->is_stopping, false);
		on_each_cpu(hist_watch_current, watch, true);
		err = hist_visit_tasks(look_at_task, watch);
	}
	if (err) {
		hist_unfollow(hist_watch_followers, watch);
		return err;
	}
	WRITE_ONCE(watch->is_starting, false);
	return 0;
}

static int hold_helpers(struct hist_watch *watch)
{
	struct hist_instance *instance = hist_site_instance(watch->site);
	struct hist_recorder *recorder = hist_recorder_get(instance);
	struct hist_target *target = NULL;

	if (IS_ERR(recorder))
		return PTR_ERR(recorder);
	watch->recorder = recorder;
	if (!hist_target_is_empty(instance))
		target = hist_target_get(instance);
	if (IS_ERR(target))
		return PTR_ERR(target);
	watch->target = target;
	if (hist_states_have_stacks(&watch->request) && hist_taker_open(&watch->taker, instance))
		return -ENOMEM;
	return hist_scratch_allocate();
}

static void release(struct hist_watch *watch)
{
	if (watch->target)
		hist_target_put(watch->target);
	if (watch->recorder)
		hist_recorder_put(watch->recorder);
	hist_taker_close(&watch->taker);
	hist_watch_destroy(watch);
}

static int start(struct hist_site *site, const struct hist_states_request *request)
{
	size_t nr_threads = SPARE_THREADS;
	int err = hist_visit_tasks(count_task, &nr_threads);
	struct hist_watch *watch;

	if (err)
		return err;
	watch = hist_watch_create(request, nr_threads);
	if (!watch)
		return -ENOMEM;
	watch->site = site;
	err = hold_helpers(watch) ?: follow_all(watch);
	if (err) {
		release(watch);
		return err;
	}
	list_add(&watch->node, &watches);
	return 0;
}

static void stop(struct hist_watch *watch)
{
	WRITE_ONCE(watch->is_stopping, true);
	cut(watch);
	list_del(&watch->node);
	hist_unfollow(hist_watch_followers, watch);
	release(watch);
}

/**
 * hist_states_command - carry out a command of the file hist_states
 * @site: task_time, in the instance of the file
 * @request: the command
 *
 * Return: 0; -EBUSY if it has been started already; -ENOENT for a cut without a start; or another
 * negative errno.
 */
int hist_states_command(struct hist_site *site, const struct hist_states_request *request)
{
	struct hist_watch *watch = find(site);

	if (request->verb == HIST_STATES_START)
		return watch ? -EBUSY : start(site, request);
	if (request->verb == HIST_STATES_CUT && !watch)
		return -ENOENT;
	if (request->verb == HIST_STATES_CUT)
		cut(watch);
	else if (watch)
		stop(watch);
	return 0;
}

bool hist_states_are_on(struct hist_site *site)
{
	return find(site);
}

void hist_states_show(struct seq_file *m, struct hist_site *site)
{
	static const struct hist_states_request off = { HIST_STATES_STOP };
	const struct hist_watch *watch = find(site);

	hist_states_print(m, watch ? &watch->request : &off);
}

// SPDX-License-Identifier: GPL-2.0
/* The probes that tell a watch what happens to its threads, and what each CPU is doing. */
#include <linux/blk-mq.h>
#include <linux/interrupt.h>
#include <asm/irq_regs.h>
#include <trace/events/block.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

#include "../../core/env.h"
#include "clock.h"
#include "recorder.h"
#include "task_info.h"
#include "watch.h"

struct compact_control;

static __always_inline struct hist_watch_cpu *this_cpu(const struct hist_watch *watch)
{
	return raw_cpu_ptr(watch->cpus);
}

/* Tells of most bystanders that they are, without a call. Then lock_task() would return NULL. */
static __always_inline bool is_bystander(struct hist_watch *watch, const struct task_struct *task)
{
	return watch->target && !READ_ONCE(hist_bucket_of(watch, task)->first) &&
	       !READ_ONCE(watch->is_starting) && hist_target_excludes(watch->target, task->pid);
}

/*
 * Locks the bucket of @task and returns it, or returns NULL for a bystander. Each event that
 * could have added the task came before this one, or is for a task that is wanted.
 */
static __always_inline struct hist_watch_bucket *lock_task(struct hist_watch *watch,
							   const struct task_struct *task)
{
	struct hist_watch_bucket *bucket = hist_bucket_of(watch, task);

	if (!READ_ONCE(bucket->first) && !READ_ONCE(watch->is_starting) &&
	    !hist_watch_wants(watch, task))
		return NULL;
	arch_spin_lock(&bucket->lock);
	return bucket;
}

/* A task is followed from the first event at which it is in the target. */
static noinline struct hist_thread *join(struct hist_watch *watch, struct task_struct *task,
					 const struct hist_departure *departure, u64 now)
{
	struct hist_watched *watched;

	watched = hist_watch_wants(watch, task) ? hist_watch_add(watch, task) : NULL;
	if (!watched)
		return NULL;
	hist_thread_begin(&watched->thread, departure, now);
	return &watched->thread;
}

static __always_inline struct hist_thread *find_running(struct hist_watch *watch,
							const struct hist_watch_bucket *bucket,
							u64 now)
{
	struct hist_watched *watched = hist_watched_in(bucket, current);

	return likely(watched) ? &watched->thread : join(watch, current, NULL, now);
}

/* @anchor is a probe's return address. The stack lasts until the CPU's next. */
static unsigned long *unwind(const struct hist_watch *watch, enum hist_stack_kind kind,
			     unsigned long anchor, const void *iterator)
{
	struct hist_event event = {
		.anchor = anchor, .skip = hist_is_in_iterator(anchor, iterator),
	};
	unsigned long *stack = this_cpu(watch)->stack;

	stack[0] = 0;
	hist_unwind(&event, stack, hist_watch_depth(watch, kind));
	return stack;
}

/* Gives the current thread the stacks of its own that are wanted. */
static noinline void keep_stacks(const struct hist_watch *watch, struct hist_thread *thread,
				 const unsigned long *kernel)
{
	if (watch->request.stacks[HIST_KERNEL_STACK])
		thread->stacks[HIST_KERNEL_STACK] = hist_kernel_stack_id(&watch->taker, kernel);
	if (watch->request.stacks[HIST_USER_STACK])
		thread->stacks[HIST_USER_STACK] = hist_current_stack_id(&watch->taker, NULL);
}

static void leave_cpu(struct hist_watch *watch, struct hist_thread *thread, bool sleeps,
		      unsigned long anchor, u64 now)
{
	struct hist_departure departure;
	unsigned long *stack = NULL;

	/* A task that has left the target is noticed here. One that exits has lost its ids. */
	if (READ_ONCE(current->__state) == TASK_DEAD ||
	    (!(current->flags & PF_EXITING) && !hist_watch_wants(watch, current))) {
		hist_thread_leave(thread, NULL, now);
		hist_watch_remove(container_of(thread, struct hist_watched, thread));
		return;
	}
	if (sleeps || watch->request.stacks[HIST_KERNEL_STACK])
		stack = unwind(watch, HIST_KERNEL_STACK, anchor, watch->switch_iterator);
	if (thread->is_sampled)
		keep_stacks(watch, thread, stack);
	hist_watch_describe(&departure, current,
			    sleeps ? hist_sleeper_rule(&watch->rules, hist_shallow(stack)) : NULL);
	hist_thread_leave(thread, &departure, now);
}

static void get_cpu_for(struct hist_watch *watch, struct hist_watched *watched, u64 now)
{
	u64 wait = hist_thread_queued_for(&watched->thread, now);

	hist_thread_arrive(&watched->thread, hist_shares_get(watch->recorder, watched->task, wait),
			   now);
	hist_shares_put(watch->recorder);
}

static noinline void follow_switch(struct hist_watch *watch, struct task_struct *prev,
				   struct task_struct *next, bool sleeps, unsigned long anchor)
{
	u64 now = watch->recorder->cpus[smp_processor_id()]->now;
	struct hist_watch_bucket *bucket = lock_task(watch, prev);

	if (bucket) {
		struct hist_thread *thread = find_running(watch, bucket, now);

		if (thread)
			leave_cpu(watch, thread, sleeps, anchor, now);
		arch_spin_unlock(&bucket->lock);
	}
	bucket = lock_task(watch, next);
	if (bucket) {
		struct hist_watched *watched = hist_watched_in(bucket, next);

		if (likely(watched))
			get_cpu_for(watch, watched, now);
		else
			join(watch, next, NULL, now);
		arch_spin_unlock(&bucket->lock);
	}
}

/* A task with a signal pending stays runnable, though some kernels report that it sleeps. */
static void switched(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	hist_context_switch(&this_cpu(data)->context);
	if (!is_bystander(data, prev) || !is_bystander(data, next))
		follow_switch(data, prev, next, !preempt && prev_state && !task_is_running(prev),
			      _RET_IP_);
}

/* Returns NULL in a hardware interrupt, which has nothing to do with the current task. */
static __always_inline const struct hist_holder *describe_current(struct hist_holder *holder)
{
	if (in_hardirq())
		return NULL;
	holder->pid = current->pid;
	holder->prio = current->prio;
	memcpy(holder->comm, current->comm, sizeof(holder->comm));
	return holder;
}

static void note_waker(struct hist_watch *watch, struct hist_thread *thread, unsigned long anchor)
{
	const struct hist_rule *rule = NULL;
	struct hist_holder task __uninitialized;
	struct hist_waker waker __uninitialized;
	unsigned long *stack;

	/* Under PREEMPT_RT timers run in a thread, so only their stack tells them for certain. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || hist_thread_asks_waker(thread)) {
		stack = unwind(watch, HIST_WAKER_STACK, anchor, watch->waking_iterator);
		if (thread->keeps_waker)
			thread->stacks[HIST_WAKER_STACK] = hist_full_stack_id(&watch->taker, stack);
		rule = hist_waker_rule(&watch->rules, hist_shallow(stack));
	}
	hist_context_blame(&this_cpu(watch)->context, describe_current(&task), rule, &waker);
	hist_thread_waking(thread, &waker);
}

static noinline void follow_waking(struct hist_watch *watch, struct hist_watch_bucket *bucket,
				   struct task_struct *task, unsigned long anchor)
{
	struct hist_watched *watched;

	arch_spin_lock(&bucket->lock);
	watched = hist_watched_in(bucket, task);
	if (watched)
		note_waker(watch, &watched->thread, anchor);
	arch_spin_unlock(&bucket->lock);
}

/* A task that wakes itself holds no lock, and may have interrupts on. */
static void waking(void *data, struct task_struct *task)
{
	struct hist_watch_bucket *bucket = hist_bucket_of(data, task);

	if (READ_ONCE(bucket->first) && task != current)
		follow_waking(data, bucket, task, _RET_IP_);
}

static noinline void follow_wakeup(struct hist_watch *watch, struct task_struct *task)
{
	static const struct hist_departure queued = { .syscall = -1 };
	struct hist_watch_bucket *bucket = lock_task(watch, task);
	struct hist_watched *watched;

	if (!bucket)
		return;
	watched = hist_watched_in(bucket, task);
	if (likely(watched))
		hist_thread_wake(&watched->thread, hist_global_clock());
	else if (!hist_task_on_cpu(task))
		join(watch, task, &queued, hist_global_clock());
	arch_spin_unlock(&bucket->lock);
}

static void woken(void *data, struct task_struct *task)
{
	if (task != current && !is_bystander(data, task))
		follow_wakeup(data, task);
}

/* What is to be done to the thread that is on this CPU */
enum deed { JOIN, SETTLE, SAMPLE, BEGIN_RECLAIM, END_RECLAIM };

/* Returns the frames of the code that was interrupted, or NULL if there are none to keep. */
static noinline unsigned long *sample_kernel_stack(const struct hist_watch *watch,
						   struct pt_regs *regs)
{
	struct hist_event event = { .anchor = _RET_IP_ };
	unsigned long first = 1, *stack = this_cpu(watch)->stack;

	if (!watch->request.stacks[HIST_KERNEL_STACK] || user_mode(regs))
		return NULL;
	stack[0] = 0;
	hist_unwind(&event, stack, HIST_DEEP_WORDS - 1 + HIST_SAMPLER_FRAMES);
	while (first <= stack[0] && stack[first] != instruction_pointer(regs))
		first++;
	stack[first - 1] = min_t(unsigned long, stack[0] + 1 - first, HIST_DEEP_WORDS - 1);
	return stack + first - 1;
}

/* Interrupts are off. */
static void act_on_current(struct hist_watch *watch, enum deed deed, u64 cgroup)
{
	const struct hist_context *context = &this_cpu(watch)->context;
	struct hist_watch_bucket *bucket = lock_task(watch, current);
	struct hist_thread *thread;
	u64 now;

	if (!bucket)
		return;
	now = hist_global_clock();
	thread = find_running(watch, bucket, now);
	if (thread && deed == SAMPLE && !context->depth && thread->is_sampled) {
		keep_stacks(watch, thread, sample_kernel_stack(watch, get_irq_regs()));
		hist_thread_sample(thread, context, now);
	} else if (thread && deed >= BEGIN_RECLAIM) {
		hist_thread_reclaim(thread, deed == BEGIN_RECLAIM, cgroup, now);
	} else if (thread && deed != JOIN) {
		hist_thread_settle(thread, context, now);
	}
	arch_spin_unlock(&bucket->lock);
}

/**
 * hist_watch_current - follow the current task from now on, if it is wanted
 * @watch: the watch
 */
void hist_watch_current(void *watch)
{
	guard(irqsave)();
	act_on_current(watch, JOIN, 0);
}

static void has_execed(void *data, struct task_struct *task, pid_t old_pid,
		       struct linux_binprm *binary)
{
	hist_watch_current(data);
}

/* Ends the current thread's stretch, and returns the context that the caller then changes. */
static struct hist_context *turn_to_handler(struct hist_watch *watch, enum deed deed)
{
	act_on_current(watch, deed, 0);
	return &this_cpu(watch)->context;
}

static __always_inline enum deed sample_if_possible(void)
{
	return in_hardirq() && get_irq_regs() ? SAMPLE : SETTLE;
}

/* Where the tick has an ordinary handler, as on arm64, its timer comes too late for a sample. */
static void irq_entered(void *data, int irq, struct irqaction *action)
{
	bool may_tick = action->flags & (IRQF_PERCPU | __IRQF_TIMER);
	enum deed deed = may_tick ? sample_if_possible() : SETTLE;

	guard(irqsave)();
	hist_context_enter_irq(turn_to_handler(data, deed), action->name ?: "interrupt");
}

static void softirq_entered(void *data, unsigned int vector)
{
	guard(irqsave)();
	hist_context_enter_softirq(turn_to_handler(data, SETTLE), vector);
}

static void timer_entered(void *data, struct hrtimer *timer, ktime_t *now)
{
	guard(irqsave)();
	hist_context_enter_timer(turn_to_handler(data, sample_if_possible()));
}

static void handler_left(struct hist_watch *watch)
{
	guard(irqsave)();
	hist_context_leave(turn_to_handler(watch, SETTLE));
}

static void irq_left(void *data, int irq, struct irqaction *action, int result)
{
	handler_left(data);
}

static void softirq_left(void *data, unsigned int vector)
{
	handler_left(data);
}

static void timer_left(void *data, struct hrtimer *timer)
{
	handler_left(data);
}

/* The kernel raises a softirq with interrupts off. */
static void softirq_raised(void *data, unsigned int vector)
{
	struct hist_holder task;

	hist_context_raise(&this_cpu(data)->context, vector, describe_current(&task));
}

static void note_reclaim(struct hist_watch *watch, enum deed deed, bool for_cgroup)
{
	guard(irqsave)();
	act_on_current(watch, deed, for_cgroup ? hist_group_id(hist_task_group(current)) : 0);
}

static void reclaim_begun(void *data, int order, gfp_t flags)
{
	note_reclaim(data, BEGIN_RECLAIM, false);
}

static void reclaim_ended(void *data, unsigned long freed)
{
	note_reclaim(data, END_RECLAIM, false);
}

static __maybe_unused void cgroup_reclaim_begun(void *data, int order, gfp_t flags)
{
	note_reclaim(data, BEGIN_RECLAIM, true);
}

static __maybe_unused void compaction_begun(void *data, struct compact_control *control,
					    unsigned long start, unsigned long end, bool sync)
{
	note_reclaim(data, BEGIN_RECLAIM, false);
}

static __maybe_unused void compaction_ended(void *data, struct compact_control *control,
					    unsigned long start, unsigned long end, bool sync,
					    int status)
{
	note_reclaim(data, END_RECLAIM, false);
}

#ifdef CONFIG_BLOCK
static void note_disk(struct hist_watch *watch, const struct gendisk *disk)
{
	guard(irqsave)();
	hist_context_complete(&this_cpu(watch)->context, disk ? disk->disk_name : "");
}

static void request_completed(void *data, struct request *rq, blk_status_t status,
			      unsigned int bytes)
{
	note_disk(data, rq->q->disk);
}

static void bio_completed(void *data, struct request_queue *queue, struct bio *bio)
{
	note_disk(data, bio->bi_bdev->bd_disk);
}
#endif

#define FOLLOW(name, probe)		HIST_FOLLOWER(name, probe, TRACEPOINT_DEFAULT_PRIO)
#define FOLLOW_LOOSELY(name, probe)	HIST_LOOSE_FOLLOWER(name, probe, TRACEPOINT_DEFAULT_PRIO)

/*
 * The end of a thing comes before its beginning, so that none is left open while they are added.
 * The watch takes no thread until all are there.
 */
const struct hist_follower hist_watch_followers[] = {
	FOLLOW(irq_handler_exit, irq_left),
	FOLLOW(irq_handler_entry, irq_entered),
	FOLLOW(softirq_exit, softirq_left),
	FOLLOW(softirq_entry, softirq_entered),
	FOLLOW(softirq_raise, softirq_raised),
	FOLLOW_LOOSELY(hrtimer_expire_exit, timer_left),
	FOLLOW_LOOSELY(hrtimer_expire_entry, timer_entered),
	FOLLOW_LOOSELY(mm_vmscan_direct_reclaim_end, reclaim_ended),
	FOLLOW_LOOSELY(mm_vmscan_direct_reclaim_begin, reclaim_begun),
#ifdef CONFIG_MEMCG
	FOLLOW_LOOSELY(mm_vmscan_memcg_reclaim_end, reclaim_ended),
	FOLLOW_LOOSELY(mm_vmscan_memcg_reclaim_begin, cgroup_reclaim_begun),
#endif
#ifdef CONFIG_COMPACTION
	FOLLOW_LOOSELY(mm_compaction_end, compaction_ended),
	FOLLOW_LOOSELY(mm_compaction_begin, compaction_begun),
#endif
#ifdef CONFIG_BLOCK
	FOLLOW(block_rq_complete, request_completed),
	FOLLOW(block_bio_complete, bio_completed),
#endif
	FOLLOW(sched_process_exec, has_execed),
	FOLLOW(sched_waking, waking),
	FOLLOW(sched_wakeup, woken),
	FOLLOW(sched_wakeup_new, woken),
	FOLLOW(sched_switch, switched),
	{}
};

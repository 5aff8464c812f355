// SPDX-License-Identifier: GPL-2.0
/* The table of the threads that a watch follows. */
#include <linux/audit.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>
#include <asm/unistd.h>

#include "../../base/memory.h"
#include "states.h"
#include "watch.h"

static void report(struct hist_thread *thread, const struct hist_stretch *stretch)
{
	const struct hist_watched *watched = container_of(thread, struct hist_watched, thread);

	hist_states_fire(watched->watch->site, watched->task, stretch);
}

static struct hist_watched *take_room(struct hist_watch *watch)
{
	struct hist_watched *watched;

	arch_spin_lock(&watch->spare_lock);
	watched = watch->spare;
	if (watched) {
		watch->spare = watched->next;
	} else if (watch->nr_unused) {
		watched = watch->unused++;
		watch->nr_unused--;
	}
	arch_spin_unlock(&watch->spare_lock);
	return watched;
}

/**
 * hist_watch_add - put a task in the table
 * @watch: the watch
 * @task: is not in it, and has not had its last switch
 *
 * Context: holds the lock of the task's bucket.
 * Return: the thread, which needs hist_thread_begin(); or NULL.
 */
struct hist_watched *hist_watch_add(struct hist_watch *watch, struct task_struct *task)
{
	struct hist_watch_bucket *bucket = hist_bucket_of(watch, task);
	struct hist_watched *watched;

	if (READ_ONCE(watch->is_stopping))
		return NULL;
	watched = take_room(watch);
	if (!watched) {
		hist_states_lose(watch->site);
		return NULL;
	}
	*watched = (struct hist_watched){ bucket->first, task, watch };
	hist_thread_prepare(&watched->thread, report, watch->request.stacks);
	WRITE_ONCE(bucket->first, watched);
	return watched;
}

void hist_watch_remove(struct hist_watched *watched)
{
	struct hist_watch *watch = watched->watch;
	struct hist_watched **link = &hist_bucket_of(watch, watched->task)->first;

	while (*link != watched)
		link = &(*link)->next;
	WRITE_ONCE(*link, watched->next);
	arch_spin_lock(&watch->spare_lock);
	watched->next = watch->spare;
	watch->spare = watched;
	arch_spin_unlock(&watch->spare_lock);
}

/* Returns a watch with an empty table, which has room for @nr_threads; or NULL. */
struct hist_watch *hist_watch_create(const struct hist_states_request *request, size_t nr_threads)
{
	struct hist_watch *watch = hist_alloc(sizeof(*watch));

	if (!watch)
		return NULL;
	watch->request = *request;
	watch->spare_lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	for (size_t i = 0; i < ARRAY_SIZE(watch->buckets); i++)
		watch->buckets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	watch->nr_unused = nr_threads;
	if (hist_memory_fits_table(nr_threads * sizeof(*watch->threads)))
		watch->threads = hist_alloc(nr_threads * sizeof(*watch->threads));
	watch->unused = watch->threads;
	watch->cpus = alloc_percpu(struct hist_watch_cpu);
	if (watch->threads && watch->cpus)
		return watch;
	hist_watch_destroy(watch);
	return NULL;
}

void hist_watch_destroy(struct hist_watch *watch)
{
	free_percpu(watch->cpus);
	hist_free(watch->threads);
	hist_free(watch);
}

/* @task is the current one, or is kept off its CPU. @rule is for its stack, if it sleeps. */
void hist_watch_describe(struct hist_departure *departure, struct task_struct *task,
			 const struct hist_rule *rule)
{
	unsigned long arguments[6];
	long number = -1;

	if (!(task->flags & (PF_KTHREAD | PF_IO_WORKER)))
		number = syscall_get_nr(task, task_pt_regs(task));
	*departure = (struct hist_departure){ rule, .syscall = number < 0 ? -1 : number };
	/* This is how syscall_nr() tells a 32-bit call. */
	if (IS_ENABLED(CONFIG_COMPAT) && number >= 0 &&
	    !(syscall_get_arch(task) & __AUDIT_ARCH_64BIT))
		departure->syscall += BIT_ULL(32);
	if (rule && departure->syscall == __NR_futex) {
		syscall_get_arguments(task, task_pt_regs(task), arguments);
		departure->rule = hist_futex_rule(rule, arguments[1], arguments[2]);
	}
#ifdef CONFIG_PSI
	departure->is_stalled = task->in_memstall;
#endif
}

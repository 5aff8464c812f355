/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the block layer and the drivers of volumes tell the events synthtrace:io_issue and
 * synthtrace:io_done. A call is written HIST_IO(submit, bio), and is a no-op instruction
 * while both events are off.
 *
 * The module, which has no such calls, reaches some of these functions from its probes.
 */
#ifndef _LINUX_HIST_IO_H
#define _LINUX_HIST_IO_H

#include <linux/blk_types.h>
#include <linux/jump_label.h>
#include <linux/rcupdate.h>

struct gendisk;
struct request;

#ifdef CONFIG_HIST_SYNTHTRACE

DECLARE_STATIC_KEY_FALSE(hist_io_enabled);

/* Either lock will do. The first is cheaper, but under it PREEMPT_RT cannot allocate. */
static __always_inline void hist_io_lock(void)
{
	if (!IS_ENABLED(CONFIG_PREEMPT_RT))
		rcu_read_lock_sched();
	else
		rcu_read_lock();
}

static __always_inline void hist_io_unlock(void)
{
	if (!IS_ENABLED(CONFIG_PREEMPT_RT))
		rcu_read_unlock_sched();
	else
		rcu_read_unlock();
}

/* The key is tested again under the lock, so that turning it off can wait for all calls. */
#define HIST_IO(hook, ...)						\
	do {								\
		if (static_branch_unlikely(&hist_io_enabled)) {		\
			hist_io_lock();					\
			if (static_branch_likely(&hist_io_enabled))	\
				hist_io_##hook(__VA_ARGS__);		\
			hist_io_unlock();				\
		}							\
	} while (0)

#else

#define HIST_IO(...) do { } while (0)

#endif /* CONFIG_HIST_SYNTHTRACE */

/* Bios */
void hist_io_submit(struct bio *bio);
void hist_io_inherit(struct bio *bio, struct bio *parent);
void hist_io_end(struct bio *bio);

/* Requests */
void hist_io_request_start(struct request *rq);
void hist_io_request_issue(struct request *rq);
void hist_io_request_done(struct request *rq, blk_status_t status, unsigned int bytes);
void hist_io_request_free(struct request *rq);

/* Volumes, which take bios and have no requests */
void hist_io_volume_enter(struct bio *bio);
void hist_io_volume_take(struct bio *bio);
void hist_io_volume_issue(struct bio *bio, const void *part, unsigned int sectors);
void hist_io_volume_done(struct bio *bio, const void *part, struct block_device *bdev,
			 blk_status_t status);
void hist_io_volume_request(struct request *rq, struct gendisk *volume);

#endif /* _LINUX_HIST_IO_H */

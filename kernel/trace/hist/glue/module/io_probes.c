// SPDX-License-Identifier: GPL-2.0
/*
 * Tells common/io.c what the block layer does. An ordinary I/O passes three tracepoints. The
 * kprobes are on functions that only a throttled bio, a clone or a passthrough request reaches.
 *
 * One I/O of a volume is one bio, from block_bio_queue until the last of its parts has ended.
 */
#include <linux/blk-mq.h>
#include <trace/events/block.h>

#include "../../base/error.h"
#include "../common/follow.h"
#include "clones.h"
#include "compat/tracepoints.h"
#include "io_probes.h"
#include "kprobes.h"

static unsigned int users;

/* From here on the end of the clone will be seen, so it can have an entry. */
static void adopt(struct bio *bio)
{
	if (hist_may_have_link(bio))
		hist_io_adopt(bio, hist_clone_take(bio));
}

/* Ends @bio, and each bio that it was split off and that has waited only for it. */
static noinline void end_bio(struct bio *bio, struct hist_io_entry *entry, blk_status_t status)
{
	for (;;) {
		struct hist_io_ref whole = entry ? entry->whole : (struct hist_io_ref){};

		if (entry)
			hist_io_remove(entry, HIST_IO_OWNER);
		if (hist_io_find(bio, HIST_IO_VOLUME))
			hist_io_end_volumes(bio, 0, status ?: bio->bi_status);
		if (!hist_io_ref_holds(whole) || !atomic_dec_and_test(&whole.entry->parts))
			return;
		entry = whole.entry;
		bio = (struct bio *)entry->key;
	}
}

/* A bio that ends with its request has no block_bio_complete. It may still wait for its splits. */
static noinline void end_bios_of(struct request *rq, blk_status_t status, unsigned int bytes)
{
	for (struct bio *bio = rq->bio; bio && bio->bi_iter.bi_size <= bytes; bio = bio->bi_next) {
		struct hist_io_entry *entry = hist_io_find(bio, HIST_IO_OWNER);

		if (!entry || atomic_dec_and_test(&entry->parts))
			end_bio(bio, entry, status);
		bytes -= bio->bi_iter.bi_size;
	}
}

/* Most requests are one bio that has passed no volume and was never split. */
static __always_inline bool end_plain_bio(struct bio *bio, unsigned int bytes)
{
	struct hist_io_entry *entry;

	if (bio->bi_next || bio->bi_iter.bi_size > bytes)
		return false;
	entry = hist_io_find(bio, HIST_IO_OWNER);
	if (!entry || !entry->is_plain)
		return false;
	hist_io_remove(entry, HIST_IO_OWNER);
	return true;
}

static noinline struct hist_io_entry *own_known_bio(struct bio *bio)
{
	struct hist_io_entry *entry = hist_io_find(bio, HIST_IO_OWNER);

	/* A bio is queued only once, so such an entry is of one whose driver hid its end. */
	if (entry && entry->queued)
		end_bio(bio, entry, BLK_STS_OK);
	adopt(bio);
	return hist_io_own(bio);
}

static void bio_queued(void *unused, struct bio *bio)
{
	bool is_volume = !queue_is_mq(bdev_get_queue(bio->bi_bdev));
	struct hist_io_entry *entry;

	hist_probe_enter();
	if (hist_io_find(bio, HIST_IO_OWNER) || hist_may_have_link(bio))
		entry = own_known_bio(bio);
	else
		entry = hist_io_own_new(bio);
	if (entry) {
		entry->queued = true;
		entry->is_plain = !is_volume;
	}
	if (is_volume)
		hist_io_issue_bio(bio, bio, bio_sectors(bio));
	hist_probe_leave();
}

/* Device-mapper reports the whole bio here, which has no link. All others report the new part. */
static void bio_was_split(void *unused, struct bio *split, unsigned int sector)
{
	struct hist_io_entry *entry;
	struct hist_io_ref whole;

	hist_probe_enter();
	whole = hist_clone_take(split);
	entry = hist_io_adopt(split, whole);
	if (entry && whole.entry->key == (unsigned long)split->bi_private) {
		atomic_inc(&whole.entry->parts);
		whole.entry->is_plain = false;
		entry->whole = whole;
	}
	hist_probe_leave();
}

/* NVMe multipath also reports the first bio of each request, early and with another queue. */
static void bio_completed(void *unused, struct request_queue *queue, struct bio *bio)
{
	if (queue != bdev_get_queue(bio->bi_bdev))
		return;
	hist_probe_enter();
	end_bio(bio, hist_io_find(bio, HIST_IO_OWNER), bio->bi_status);
	hist_probe_leave();
}

static noinline void adopt_bios_of(struct request *rq)
{
	for (struct bio *bio = rq->bio; bio; bio = bio->bi_next)
		adopt(bio);
}

static void request_issued(void *unused, struct request *rq)
{
	hist_probe_enter();
	/* The bios of a request that dm-multipath has cloned were never queued. */
	if (rq->bio && !bio_flagged(rq->bio, BIO_TRACE_COMPLETION))
		adopt_bios_of(rq);
	hist_io_request_issue(rq);
	hist_probe_leave();
}

/* A request in a flush sequence completes once more at the end, and only then its bio ends. */
static void request_completed(void *unused, struct request *rq, blk_status_t status,
			      unsigned int bytes)
{
	hist_probe_enter();
	hist_io_request_done(rq, status, bytes);
	if (rq->bio && !(rq->rq_flags & RQF_FLUSH_SEQ) && !end_plain_bio(rq->bio, bytes))
		end_bios_of(rq, status, bytes);
	hist_probe_leave();
}

static void request_merged(void *unused, struct request *rq)
{
	hist_probe_enter();
	hist_io_request_free(rq);
	hist_probe_leave();
}

/* What ends an entry must be heard before anything that makes one. */
static const struct hist_follower ends[] = {
	HIST_FOLLOWER(block_rq_complete, request_completed, TRACEPOINT_DEFAULT_PRIO),
	HIST_FOLLOWER(block_rq_merge, request_merged, TRACEPOINT_DEFAULT_PRIO),
	HIST_FOLLOWER(block_bio_complete, bio_completed, TRACEPOINT_DEFAULT_PRIO),
	{}
};

static const struct hist_follower starts[] = {
	HIST_FOLLOWER(block_split, bio_was_split, TRACEPOINT_DEFAULT_PRIO),
	HIST_FOLLOWER(block_bio_queue, bio_queued, TRACEPOINT_DEFAULT_PRIO),
	HIST_FOLLOWER(block_rq_issue, request_issued, TRACEPOINT_DEFAULT_PRIO),
	{}
};

static void *argument(struct pt_regs *regs, unsigned int n)
{
	return (void *)regs_get_kernel_argument(regs, n);
}

static int __maybe_unused bio_throttled(struct kprobe *probe, struct pt_regs *regs)
{
	guard(preempt_notrace)();
	adopt(argument(regs, 0));
	hist_io_own(argument(regs, 0));
	return 0;
}

/* Each clone gets the cgroup of its source, and so does each bio that device-mapper sends on. */
static int __maybe_unused bio_cloned(struct kprobe *probe, struct pt_regs *regs)
{
	guard(preempt_notrace)();
	hist_clone_note(argument(regs, 0), argument(regs, 1));
	return 0;
}

static int command_sent(struct kprobe *probe, struct pt_regs *regs)
{
	guard(preempt_notrace)();
	hist_io_request_start(argument(regs, 0));
	return 0;
}

/* dm-multipath gives up a cloned request whose path is busy, which then never completes. */
static int __maybe_unused clone_given_up(struct kprobe *probe, struct pt_regs *regs)
{
	guard(preempt_notrace)();
	hist_io_request_free(argument(regs, 0));
	end_bios_of(argument(regs, 0), BLK_STS_OK, UINT_MAX);
	return 0;
}

static const struct kprobe wanted[] = {
#ifdef CONFIG_BLK_MQ_STACKING
	{ .symbol_name = "blk_rq_unprep_clone", .pre_handler = clone_given_up },
#endif
#ifdef CONFIG_BLK_CGROUP
	{ .symbol_name = "bio_clone_blkg_association", .pre_handler = bio_cloned },
#endif
#ifdef CONFIG_BLK_DEV_THROTTLING
	{ .symbol_name = "__blk_throtl_bio", .pre_handler = bio_throttled },
#endif
	{ .symbol_name = "blk_execute_rq", .pre_handler = command_sent },
	{ .symbol_name = "blk_execute_rq_nowait", .pre_handler = command_sent },
};

static struct hist_kprobes kprobes;

static int start(struct hist_error *error)
{
	int err = hist_io_table_create();

	if (err)
		return err;
	err = hist_clones_create();
	if (err)
		goto destroy_table;
	err = hist_follow(ends, NULL);
	if (err)
		goto destroy_clones;
	err = hist_kprobes_add(&kprobes, wanted, ARRAY_SIZE(wanted));
	if (err && err != -ENOMEM)
		err = hist_fail(error, -EOPNOTSUPP, "",
				"The module cannot put its kprobes on the block layer");
	if (err)
		goto unfollow;
	err = hist_follow(starts, NULL);
	if (!err)
		return 0;

	hist_kprobes_remove(&kprobes);
unfollow:
	hist_unfollow(ends, NULL);
destroy_clones:
	hist_clones_destroy();
destroy_table:
	hist_io_table_destroy();
	return err;
}

int hist_io_probes_get(struct hist_error *error)
{
	int err = users ? 0 : start(error);

	users += !err;
	return err;
}

void hist_io_probes_put(void)
{
	if (--users)
		return;
	hist_unfollow(starts, NULL);
	hist_kprobes_remove(&kprobes);
	hist_unfollow(ends, NULL);
	hist_clones_destroy();
	hist_io_table_destroy();
}

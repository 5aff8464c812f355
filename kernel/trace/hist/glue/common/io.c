// SPDX-License-Identifier: GPL-2.0
/*
 * Fires synthtrace:io_issue and synthtrace:io_done, once each for every block I/O.
 *
 * The block layer's own events do not make such pairs. A requeued request is issued twice,
 * a request in a flush sequence completes twice, a volume has no requests at all, and the
 * task that issues a request is often not the one that asked for it.
 *
 * The owner of a bio is noted when it is first submitted, and passes to its clones. A request
 * belongs to the owner of its oldest bio. A volume's I/O is whatever its driver counts as one
 * in /proc/diskstats, or the whole bio if the driver counts nothing.
 */
#include <linux/blk-cgroup.h>
#include <linux/blk-mq.h>
#include <linux/hist_io.h>
#include <linux/memcontrol.h>

#include "../../hook.h"
#include "io_table.h"
#include "opaque.h"

#define CREATE_TRACE_POINTS
#include <trace/events/hist_io.h>

/*
 * The request has had its io_issue, and not yet its io_done. The block layer leaves the
 * highest flag unused, and clears it with the others when it allocates a request.
 */
#define RQF_ISSUE_TRACED ((__force req_flags_t)BIT(31))
static_assert(__RQF_BITS < 32);

/* Each histogram on io_issue counts an event as lost. */
static void lose_issue(void)
{
	const struct tracepoint_func *listener;

	guard(preempt_notrace)();
	listener = rcu_dereference_raw(__tracepoint_io_issue.funcs);
	for (; listener && READ_ONCE(listener->func); listener++) {
		if (listener->func == trace_event_raw_event_io_issue)
			hist_count_lost_record(listener->data);
	}
}

static void add_owner(const void *object, const struct hist_io_owner *owner)
{
	struct hist_io_entry *entry = hist_io_alloc(object, HIST_IO_OWNER);

	/* The I/O is still reported, but a histogram that selects by owner would miss it. */
	if (!entry) {
		lose_issue();
		return;
	}
	entry->owner = *owner;
	hist_task_info_hold(&entry->owner.task);
	hist_io_insert(entry);
}

/* The cgroup whose page cache a kernel thread writes back with @bio, or NULL. */
static struct cgroup *flushed_cgroup(struct bio *bio)
{
#ifdef CONFIG_MEMCG
	struct cgroup_subsys_state *css;
	struct folio *folio;

	if (!(current->flags & PF_KTHREAD) || bio_op(bio) != REQ_OP_WRITE ||
	    bio_flagged(bio, BIO_CLONED) || !bio->bi_vcnt)
		return NULL;
	folio = bio_first_folio_all(bio);
	css = folio_test_writeback(folio) ? mem_cgroup_css_from_folio(folio) : NULL;
	if (css && css->parent && (css->flags & CSS_ONLINE))
		return css->cgroup;
#endif
	return NULL;
}

/*
 * A bio is charged to the nearest cgroup that has the io controller, which is often the root.
 * The cgroup of its pages or of its task is more exact, if it lies within that one. If neither
 * does, the task works on behalf of another cgroup, as in writeback and in loop devices.
 */
static struct cgroup *owning_cgroup(struct bio *bio, struct cgroup *of_task)
{
	struct cgroup *of_pages = flushed_cgroup(bio);
#ifdef CONFIG_BLK_CGROUP
	const struct cgroup_subsys_state *css = bio_blkcg_css(bio);

	if (css && css->cgroup->root == of_task->root) {
		if (hist_group_within(of_pages, css->cgroup))
			return of_pages;
		return hist_group_within(of_task, css->cgroup) ? of_task : css->cgroup;
	}
#endif
	return of_pages ?: of_task;
}

/**
 * hist_io_submit - note the owner of a bio, before it is throttled
 * @bio: is being submitted. The rest of a split bio comes again, and keeps its owner.
 */
void hist_io_submit(struct bio *bio)
{
	struct hist_io_entry *entry = hist_io_find(bio, HIST_IO_OWNER);
	struct hist_io_owner owner;

	if (entry) {
		if (!entry->owner.submitted)
			entry->owner.since = ktime_get_ns();
		entry->owner.submitted = true;
		return;
	}
	/* A driver passes on a bio whose owner we missed, and may do so in any task. */
	if (bio_flagged(bio, BIO_TRACE_COMPLETION) ||
	    (bio_flagged(bio, BIO_CLONED) && current->bio_list))
		return;
	hist_task_info_of_current(&owner.task);
	owner.task.cgroup = owning_cgroup(bio, owner.task.cgroup);
	owner.since = ktime_get_ns();
	owner.submitted = true;
	add_owner(bio, &owner);
}

/**
 * hist_io_inherit - give a bio the owner of the one whose work it does
 * @bio: has not been submitted
 * @parent: the other bio
 */
void hist_io_inherit(struct bio *bio, struct bio *parent)
{
	struct hist_io_owner owner;

	if (hist_io_find(bio, HIST_IO_OWNER) || !hist_io_copy_owner(parent, &owner))
		return;
	owner.submitted = false;
	add_owner(bio, &owner);
}
EXPORT_SYMBOL_GPL(hist_io_inherit);

/* Drops an object's entries, and ends the I/O of those that are a volume's. */
static void end_entries(const void *object, dev_t volume, blk_status_t status)
{
	struct hist_io_entry *entry;

	while ((entry = hist_io_remove(object, volume))) {
		if (entry->volume != HIST_IO_OWNER)
			trace_io_done(&entry->io, status);
		hist_io_free(entry);
	}
}

/**
 * hist_io_end - forget a bio
 * @bio: has ended, or is being freed
 */
void hist_io_end(struct bio *bio)
{
	end_entries(bio, HIST_IO_ANY, bio->bi_status);
}

/* The next step of a flush sequence has not been queued for the time that this one took. */
static void restart_wait(const struct bio *bio)
{
	struct hist_io_entry *entry = hist_io_find(bio, HIST_IO_OWNER);

	if (entry)
		entry->owner.since = ktime_get_ns();
}

/* Without an @owner, the wait counts from @since, or not at all if that is 0. */
static void fire_issue(const struct hist_io *io, const struct gendisk *disk,
		       const struct hist_io_owner *owner, u64 since)
{
	const struct hist_task_info *task = owner ? &owner->task : &HIST_TASK_UNKNOWN;
	struct hist_stand_in stand_in;

	if (owner)
		since = owner->since;
	guard(preempt_notrace)();
	hist_task_stand_in(&stand_in, task);
	trace_io_issue(io, disk, task, since ? ktime_get_ns() - since : 0);
	hist_task_stand_down(&stand_in);
}

static const struct hist_io_owner *owner_of(const void *object)
{
	const struct hist_io_entry *entry = hist_io_find(object, HIST_IO_OWNER);

	return entry ? &entry->owner : NULL;
}

/*
 * The bio for which a step of a flush sequence is done, or NULL. A cache flush is a request
 * of its own, and borrows the tag of the first request that waits for it.
 */
static struct bio *flushed_bio(struct request *rq)
{
	const struct blk_mq_hw_ctx *hctx = rq->mq_hctx;

	if (req_op(rq) != REQ_OP_FLUSH)
		return rq->biotail;
	if (rq->internal_tag >= 0)
		return hctx->sched_tags->static_rqs[rq->internal_tag]->biotail;
	return hctx->tags->static_rqs[rq->tag]->biotail;
}

static const struct hist_io_owner *owner_of_request(struct request *rq)
{
	const struct hist_io_owner *oldest = NULL;
	const struct bio *bio;

	if (blk_rq_is_passthrough(rq))
		return owner_of(rq);
	if (rq->rq_flags & RQF_FLUSH_SEQ)
		return owner_of(flushed_bio(rq));
	for (bio = rq->bio; bio; bio = bio->bi_next) {
		const struct hist_io_owner *owner = owner_of(bio);

		if (owner && (!oldest || owner->since < oldest->since))
			oldest = owner;
	}
	return oldest;
}

/* A SCSI queue outlives its disk, which is freed through RCU. */
static struct gendisk *disk_of(const struct request *rq)
{
	return READ_ONCE(rq->q->disk);
}

static void describe_request(struct hist_io *io, struct request *rq, struct gendisk *disk)
{
	*io = (struct hist_io){
		.id = hist_opaque(rq),
		.sector = blk_rq_trace_sector(rq),
		.dev = disk ? disk_devt(disk) : 0,
		.nr_sector = blk_rq_trace_nr_sectors(rq),
		.bytes = blk_rq_bytes(rq),
		.opf = rq->cmd_flags,
		.ioprio = req_get_ioprio(rq),
	};
}

/**
 * hist_io_request_start - note the owner of a passthrough request, for which no bio is submitted
 * @rq: any request that is being queued
 */
void hist_io_request_start(struct request *rq)
{
	struct hist_io_owner owner;

	if (!blk_rq_is_passthrough(rq) || !disk_of(rq) || !in_task() || owner_of(rq))
		return;
	hist_task_info_of_current(&owner.task);
	owner.since = ktime_get_ns();
	owner.submitted = true;
	add_owner(rq, &owner);
}

/**
 * hist_io_request_issue - fire io_issue for a request, unless it was requeued
 * @rq: is being handed to its device. A queue without a disk has only a controller's commands.
 */
void hist_io_request_issue(struct request *rq)
{
	struct gendisk *disk = disk_of(rq);
	struct hist_io io;

	if ((rq->rq_flags & RQF_ISSUE_TRACED) || !disk)
		return;
	rq->rq_flags |= RQF_ISSUE_TRACED;
	describe_request(&io, rq, disk);
	fire_issue(&io, disk, owner_of_request(rq), rq->start_time_ns);
}

/**
 * hist_io_request_done - fire io_done for a request, if this is the last of it
 * @rq: the request
 * @status: how these bytes ended
 * @bytes: how many of its bytes have just ended
 */
void hist_io_request_done(struct request *rq, blk_status_t status, unsigned int bytes)
{
	struct hist_io io;

	if (bytes < blk_rq_bytes(rq) && rq->bio)
		return;
	if (rq->rq_flags & RQF_ISSUE_TRACED) {
		rq->rq_flags &= ~RQF_ISSUE_TRACED;
		describe_request(&io, rq, disk_of(rq));
		trace_io_done(&io, status);
		if (rq->rq_flags & RQF_FLUSH_SEQ)
			restart_wait(flushed_bio(rq));
	}
	end_entries(rq, HIST_IO_ANY, status);
}

/**
 * hist_io_request_free - end what is left of a request
 * @rq: is being freed. If it was requeued and then merged into another, it never completed.
 */
void hist_io_request_free(struct request *rq)
{
	hist_io_request_done(rq, BLK_STS_OK, UINT_MAX);
}

static void issue_to_volume(const void *object, struct gendisk *volume, const struct hist_io *io,
			    const struct hist_io_owner *owner)
{
	struct hist_io_entry *entry = hist_io_alloc(object, disk_devt(volume));

	if (!entry) {
		lose_issue();
		return;
	}
	entry->io = *io;
	entry->io.id = hist_opaque(entry);
	entry->io.dev = entry->volume;
	hist_io_insert(entry);
	fire_issue(&entry->io, volume, owner, 0);
}

/* A volume that had the whole of @bio in flight goes on with that I/O as @part. */
static bool continue_as(const struct bio *bio, const void *part, dev_t volume)
{
	struct hist_io_entry *entry = bio && bio != part ? hist_io_remove(bio, volume) : NULL;

	if (!entry)
		return hist_io_find(part, volume);
	entry->object = part;
	hist_io_insert(entry);
	return true;
}

/**
 * hist_io_volume_issue - fire io_issue for a volume, unless that has been done
 * @bio: a bio on the volume
 * @part: stands for this I/O until hist_io_volume_done(). If it is @bio, then the bio's end
 *	also ends the I/O.
 * @sectors: the size of this I/O, which begins where @bio does
 */
void hist_io_volume_issue(struct bio *bio, const void *part, unsigned int sectors)
{
	struct gendisk *volume = bio->bi_bdev->bd_disk;
	const struct hist_io io = {
		.sector = bio->bi_iter.bi_sector,
		.nr_sector = sectors,
		.bytes = sectors << SECTOR_SHIFT,
		.opf = bio->bi_opf,
		.ioprio = bio->bi_ioprio,
	};

	if (!continue_as(bio, part, disk_devt(volume)))
		issue_to_volume(part, volume, &io, owner_of(bio));
}
EXPORT_SYMBOL_GPL(hist_io_volume_issue);

/**
 * hist_io_volume_take - fire io_issue for a bio that a volume's driver takes whole
 * @bio: the bio. md also does the work of dm-raid, whose I/O device-mapper has reported.
 */
void hist_io_volume_take(struct bio *bio)
{
	if (!str_has_prefix(bio->bi_bdev->bd_disk->disk_name, "dm-"))
		hist_io_volume_issue(bio, bio, bio_sectors(bio));
}
EXPORT_SYMBOL_GPL(hist_io_volume_take);

/**
 * hist_io_volume_enter - fire io_issue for a volume whose driver keeps no statistics
 * @bio: is being handed to the driver of any volume
 */
void hist_io_volume_enter(struct bio *bio)
{
	if (!blk_queue_io_stat(bdev_get_queue(bio->bi_bdev)))
		hist_io_volume_issue(bio, bio, bio_sectors(bio));
}

/**
 * hist_io_volume_done - fire io_done for a volume
 * @bio: as for hist_io_volume_issue()
 * @part: as for hist_io_volume_issue()
 * @bdev: the volume, or a partition of it
 * @status: how the I/O ended
 */
void hist_io_volume_done(struct bio *bio, const void *part, struct block_device *bdev,
			 blk_status_t status)
{
	end_entries(part, disk_devt(bdev->bd_disk), status);
	if (bio->bi_opf & REQ_PREFLUSH)
		restart_wait(bio);
}
EXPORT_SYMBOL_GPL(hist_io_volume_done);

/**
 * hist_io_volume_request - fire io_issue for a volume that counts the requests of its paths
 * @rq: is being issued on one of the paths. Its end also ends the volume's I/O.
 * @volume: the volume
 */
void hist_io_volume_request(struct request *rq, struct gendisk *volume)
{
	struct hist_io io;

	if (continue_as(rq->bio, rq, disk_devt(volume)))
		return;
	describe_request(&io, rq, volume);
	issue_to_volume(rq, volume, &io, owner_of_request(rq));
}
EXPORT_SYMBOL_GPL(hist_io_volume_request);

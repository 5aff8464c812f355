// SPDX-License-Identifier: GPL-2.0
/*
 * Fires synthtrace:io_issue and synthtrace:io_done, once each for every block I/O.
 *
 * The block layer's own events do not make such pairs. A requeued request is issued twice,
 * a request in a flush sequence completes twice, a volume has no requests at all, and the
 * task that issues a request is often not the one that asked for it.
 *
 * The owner of a bio is noted when it is first submitted, and passes to its clones. A request
 * belongs to the owner of its oldest bio. The home says what one I/O of a volume is.
 */
#include <linux/blk-cgroup.h>
#include <linux/blk-mq.h>
#include <linux/blktrace_api.h>
#include <linux/memcontrol.h>

#include "clock.h"
#include "io.h"
#include "opaque.h"
#include "rwbs.h"
#include "task_context.h"

union hist_spelling hist_spellings[BIT(HIST_SPELLING_BITS)];

/* How many I/Os of volumes this CPU has issued, times the number of CPUs */
static DEFINE_PER_CPU(unsigned long, volume_ios);

/* The caller fills in the owner, and holds its cgroup. */
static __always_inline struct hist_io_entry *add_owner(const void *object)
{
	struct hist_io_entry *entry = hist_io_add(object, HIST_IO_OWNER);

	/* The I/O is still reported, but a histogram that selects by owner would miss it. */
	if (unlikely(!entry)) {
		hist_io_lose_issue();
		return NULL;
	}
	entry->whole.entry = NULL;
	atomic_set(&entry->parts, 1);
	entry->queued = false;
	entry->is_plain = false;
	return entry;
}

/* The cgroup whose page cache a kernel thread writes back with @bio, or NULL. */
static noinline struct cgroup *flushed_cgroup(struct bio *bio)
{
#ifdef CONFIG_MEMCG
	struct mem_cgroup *memcg;
	struct folio *folio;

	if (bio_op(bio) != REQ_OP_WRITE || bio_flagged(bio, BIO_CLONED) || !bio->bi_vcnt ||
	    !cgroup_subsys_on_dfl(memory_cgrp_subsys))
		return NULL;
	folio = page_folio(bio_first_page_all(bio));

	guard(rcu)();
	memcg = folio_test_writeback(folio) ? folio_memcg(folio) : NULL;
	if (memcg && memcg->css.parent && (memcg->css.flags & CSS_ONLINE))
		return memcg->css.cgroup;
#endif
	return NULL;
}

/*
 * A bio is charged to the nearest cgroup that has the io controller, which is often the root.
 * The cgroup of its pages or of its task is more exact, if it lies within that one. If neither
 * does, the task works on behalf of another cgroup, as in writeback and in loop devices.
 */
static __always_inline struct cgroup *owning_cgroup(struct bio *bio, struct cgroup *of_task)
{
	struct cgroup *of_pages = current->flags & PF_KTHREAD ? flushed_cgroup(bio) : NULL;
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

/* @bio is NULL for a passthrough request. */
static __always_inline struct hist_io_entry *give_to_current(const void *object, struct bio *bio)
{
	struct hist_io_entry *entry = add_owner(object);
	struct hist_io_owner *owner;

	if (!entry)
		return NULL;
	owner = &entry->owner;
	hist_task_info_of_current(&owner->task);
	if (bio)
		owner->task.cgroup = owning_cgroup(bio, owner->task.cgroup);
	hist_task_info_hold(&owner->task);
	owner->since = hist_time_now();
	owner->submitted = true;
	return entry;
}

/**
 * hist_io_own_new - do what hist_io_own() does, for a bio that has no entry
 * @bio: the bio
 *
 * Return: as for hist_io_own().
 */
struct hist_io_entry *hist_io_own_new(struct bio *bio)
{
	/* A driver or io.max passes on a bio whose owner we missed, and may do so in any task. */
	if (bio_flagged(bio, BIO_TRACE_COMPLETION) || bio_flagged(bio, BIO_BPS_THROTTLED) ||
	    (bio_flagged(bio, BIO_CLONED) && current->bio_list))
		return NULL;
	return give_to_current(bio, bio);
}

/**
 * hist_io_own - note the owner of a bio, before it is throttled
 * @bio: is being submitted. The rest of a split bio comes again, and keeps its owner.
 *
 * Return: its entry, or NULL if its owner is not known.
 */
struct hist_io_entry *hist_io_own(struct bio *bio)
{
	struct hist_io_entry *entry = hist_io_find(bio, HIST_IO_OWNER);

	if (!entry)
		return hist_io_own_new(bio);
	if (!entry->owner.submitted)
		entry->owner.since = hist_time_now();
	entry->owner.submitted = true;
	return entry;
}

/**
 * hist_io_adopt - give a bio the owner of the one whose work it does
 * @bio: has not been submitted
 * @parent: the entry of the other bio
 *
 * Return: the new entry; or NULL if @bio has one already, or there is no owner to give it.
 */
struct hist_io_entry *hist_io_adopt(struct bio *bio, struct hist_io_ref parent)
{
	struct hist_io_entry *entry;
	struct hist_io_owner owner;

	if (hist_io_find(bio, HIST_IO_OWNER) || !hist_io_copy_owner(parent, &owner))
		return NULL;
	entry = add_owner(bio);
	if (!entry)
		return NULL;
	entry->owner = owner;
	entry->owner.submitted = false;
	hist_task_info_hold(&entry->owner.task);
	return entry;
}

/* Does the rest of hist_spell(), and notes the answer in @known. */
noinline void hist_spell_slowly(char *rwbs, blk_opf_t opf, union hist_spelling *known)
{
	union hist_spelling spelling = { .opf = opf };
	/* Later kernels have more letters than ever come together. */
	char text[2 * HIST_IO_RWBS_LEN] = {};

	blk_fill_rwbs(text, opf);
	text[HIST_IO_RWBS_LEN - 1] = '\0';
	memcpy(rwbs, text, HIST_IO_RWBS_LEN);
	memcpy(spelling.text, text, sizeof(spelling.text));
	/* Only there is a spelling written and read in one piece. */
	if (IS_ENABLED(CONFIG_64BIT) && !text[sizeof(spelling.text)])
		WRITE_ONCE(known->both, spelling.both);
}

static __always_inline void fire_done(const struct hist_io *io, blk_status_t status)
{
	struct hist_io_done record __uninitialized;

	record.id = io->id;
	record.sector = io->sector;
	record.dev = io->dev;
	record.nr_sector = io->nr_sector;
	record.ioprio = io->ioprio;
	hist_spell(record.rwbs, io->opf);
	record.error = unlikely(status) ? blk_status_to_errno(status) : 0;

	guard(preempt_notrace)();
	hist_io_fire_done(&record);
}

/**
 * hist_io_end_volumes - fire io_done for the I/O of volumes that an object stands for
 * @object: the object
 * @volume: the one volume whose I/O ends, or 0 for all
 * @status: how it ended
 */
void hist_io_end_volumes(const void *object, dev_t volume, blk_status_t status)
{
	struct hist_io_entry *entry;

	while ((entry = hist_io_find_volume(object, volume))) {
		fire_done(&entry->io, status);
		hist_io_remove(entry, HIST_IO_VOLUME);
	}
}

static __always_inline void forget(const void *object, blk_status_t status)
{
	struct hist_io_entry *entry = hist_io_find(object, HIST_IO_OWNER);

	if (entry)
		hist_io_remove(entry, HIST_IO_OWNER);
	if (hist_io_has_volume(object))
		hist_io_end_volumes(object, 0, status);
}

static noinline void forget_bio(struct bio *bio)
{
	forget(bio, bio->bi_status);
}

/**
 * hist_io_end - forget a bio
 * @bio: has ended, or is being freed
 */
void hist_io_end(struct bio *bio)
{
	if (hist_io_may_have(bio, HIST_IO_OWNER) || READ_ONCE(hist_io_volumes_seen))
		forget_bio(bio);
}

/**
 * hist_io_restart_wait - note that a step of a flush sequence is done
 * @bio: its next step has not been queued for the time that this one took
 */
void hist_io_restart_wait(const struct bio *bio)
{
	struct hist_io_entry *entry = bio ? hist_io_find(bio, HIST_IO_OWNER) : NULL;

	if (entry)
		entry->owner.since = hist_time_now();
}

static const struct hist_task_info nobody = HIST_TASK_UNKNOWN;

/* Without an @owner, the wait counts from the start of @rq, or not at all if that is NULL. */
static __always_inline void fire_issue(const struct hist_io *io, const struct gendisk *disk,
				       const struct hist_io_owner *owner, const struct request *rq)
{
	const struct hist_task_info *task = owner ? &owner->task : &nobody;
	struct hist_stand_in stand_in __uninitialized;
	struct hist_io_issue record __uninitialized;
	u64 now;

	record.id = io->id;
	record.sector = io->sector;
	record.dev = io->dev;
	record.nr_sector = io->nr_sector;
	record.bytes = io->bytes;
	record.ioprio = io->ioprio;
	hist_spell(record.rwbs, io->opf);
	record.cgroup = hist_group_id(task->cgroup);
	record.pid = task->pid;
	record.tgid = task->tgid;
	memcpy(record.comm, task->comm, sizeof(record.comm));
	memcpy(record.disk, disk->disk_name, sizeof(record.disk));

	guard(preempt_notrace)();
	now = hist_global_clock();
	if (likely(owner))
		record.queue = max_t(s64, now - owner->since, 0);
	else
		record.queue = rq && rq->start_time_ns ? ktime_get_ns() - rq->start_time_ns : 0;
	hist_task_stand_in(&stand_in, task);
	hist_io_fire_issue(&record, now);
	hist_task_stand_down(&stand_in);
}

static __always_inline const struct hist_io_owner *owner_of(const void *object)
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

static noinline const struct hist_io_owner *search_owner(struct request *rq)
{
	const struct hist_io_owner *oldest = NULL;
	const struct bio *bio;

	if (blk_rq_is_passthrough(rq))
		return owner_of(rq);
	if (rq->rq_flags & RQF_FLUSH_SEQ)
		return flushed_bio(rq) ? owner_of(flushed_bio(rq)) : NULL;
	for (bio = rq->bio; bio; bio = bio->bi_next) {
		const struct hist_io_owner *owner = owner_of(bio);

		if (owner && (!oldest || owner->since < oldest->since))
			oldest = owner;
	}
	return oldest;
}

static __always_inline const struct hist_io_owner *owner_of_request(struct request *rq)
{
	const struct bio *bio = rq->bio;

	if (bio && !bio->bi_next && !blk_rq_is_passthrough(rq) && !(rq->rq_flags & RQF_FLUSH_SEQ))
		return owner_of(bio);
	return search_owner(rq);
}

/* A SCSI queue outlives its disk, which is freed through RCU. */
static struct gendisk *disk_of(const struct request *rq)
{
	return READ_ONCE(rq->q->disk);
}

static __always_inline void describe_request(struct hist_io *io, struct request *rq,
					     struct gendisk *disk)
{
	io->id = hist_opaque(rq);
	io->sector = blk_rq_trace_sector(rq);
	io->dev = disk ? disk_devt(disk) : 0;
	io->nr_sector = blk_rq_trace_nr_sectors(rq);
	io->bytes = blk_rq_bytes(rq);
	io->opf = rq->cmd_flags;
	io->ioprio = req_get_ioprio(rq);
}

/**
 * hist_io_request_start - note the owner of a passthrough request, for which no bio is submitted
 * @rq: any request that is being queued
 */
void hist_io_request_start(struct request *rq)
{
	if (blk_rq_is_passthrough(rq) && disk_of(rq) && hist_is_called_by_task() && !owner_of(rq))
		give_to_current(rq, NULL);
}

/**
 * hist_io_request_issue - fire io_issue for a request, unless it was requeued
 * @rq: is being handed to its device. A queue without a disk has only a controller's commands.
 */
void hist_io_request_issue(struct request *rq)
{
	struct gendisk *disk = disk_of(rq);
	const struct hist_io_owner *owner;
	struct hist_io io __uninitialized;

	if (!disk || hist_io_find(rq, HIST_IO_ISSUED))
		return;
	if (unlikely(!hist_io_add(rq, HIST_IO_ISSUED))) {
		hist_io_lose_issue();
		return;
	}
	owner = owner_of_request(rq);
	describe_request(&io, rq, disk);
	fire_issue(&io, disk, owner, rq);
}

/* Only these have entries of other kinds than HIST_IO_ISSUED. NVMe multipath marks its own so. */
static __always_inline bool has_other_entries(struct request *rq)
{
	return blk_rq_is_passthrough(rq) || (rq->cmd_flags & REQ_DRV);
}

/**
 * hist_io_request_done - fire io_done for a request, if this is the last of it
 * @rq: the request
 * @status: how these bytes ended
 * @bytes: how many of its bytes have just ended
 */
void hist_io_request_done(struct request *rq, blk_status_t status, unsigned int bytes)
{
	struct hist_io_entry *issued;
	struct hist_io io __uninitialized;

	if (bytes < blk_rq_bytes(rq) && rq->bio)
		return;
	issued = hist_io_find(rq, HIST_IO_ISSUED);
	if (issued) {
		hist_io_remove(issued, HIST_IO_ISSUED);
		describe_request(&io, rq, disk_of(rq));
		fire_done(&io, status);
		if (rq->rq_flags & RQF_FLUSH_SEQ)
			hist_io_restart_wait(flushed_bio(rq));
	}
	if (has_other_entries(rq))
		forget(rq, status);
}

/**
 * hist_io_request_free - end what is left of a request
 * @rq: is being freed. If it was requeued and then merged into another, it never completed.
 */
void hist_io_request_free(struct request *rq)
{
	if (hist_io_may_have(rq, HIST_IO_ISSUED) || has_other_entries(rq))
		hist_io_request_done(rq, BLK_STS_OK, UINT_MAX);
}

/* No object has an odd address, so this is not the id of any request. */
static u64 new_volume_id(void)
{
	guard(preempt_notrace)();
	return hist_opaque((void *)(2 * (this_cpu_add_return(volume_ios, nr_cpu_ids) +
					 smp_processor_id()) + 1));
}

static void issue_to_volume(const void *object, struct gendisk *volume, const struct hist_io *io,
			    const struct hist_io_owner *owner)
{
	struct hist_io_entry *entry = hist_io_add(object, HIST_IO_VOLUME);

	if (!entry) {
		hist_io_lose_issue();
		return;
	}
	entry->io = *io;
	entry->io.id = new_volume_id();
	entry->io.dev = disk_devt(volume);
	fire_issue(&entry->io, volume, owner, NULL);
}

/**
 * hist_io_issue_bio - fire io_issue for a volume
 * @bio: a bio on the volume
 * @part: stands for this I/O until hist_io_end_volumes(). If it is @bio, then the bio's end
 *	also ends the I/O.
 * @sectors: the size of this I/O, which begins where @bio does
 */
void hist_io_issue_bio(struct bio *bio, const void *part, unsigned int sectors)
{
	const struct hist_io io = {
		.sector = bio->bi_iter.bi_sector,
		.nr_sector = sectors,
		.bytes = sectors << SECTOR_SHIFT,
		.opf = bio->bi_opf,
		.ioprio = bio->bi_ioprio,
	};

	issue_to_volume(part, bio->bi_bdev->bd_disk, &io, owner_of(bio));
}

/**
 * hist_io_issue_request - fire io_issue for a volume, for a request of one of its disks
 * @rq: the request. Its end also ends the volume's I/O.
 * @volume: the volume
 */
void hist_io_issue_request(struct request *rq, struct gendisk *volume)
{
	struct hist_io io;

	describe_request(&io, rq, volume);
	issue_to_volume(rq, volume, &io, owner_of_request(rq));
}

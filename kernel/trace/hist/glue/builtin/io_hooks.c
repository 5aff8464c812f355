// SPDX-License-Identifier: GPL-2.0
/*
 * The events io_issue and io_done in tracefs, and those hooks of <linux/hist_io.h> that only a
 * patched kernel has. With them, a volume's I/O is whatever its driver counts as one in
 * /proc/diskstats, or the whole bio if the driver counts nothing.
 */
#include <linux/blk-mq.h>

#include "../../hook.h"
#include "../common/io.h"

struct static_key_false hist_io_enabled = STATIC_KEY_FALSE_INIT;
EXPORT_SYMBOL_GPL(hist_io_enabled);

/* How many of the two events are enabled. The lock of tracepoints covers this. */
static unsigned int users;

static int hist_io_get(void)
{
	if (!users) {
		if (hist_io_table_create())
			return -ENOMEM;
		static_branch_enable(&hist_io_enabled);
	}
	users++;
	return 0;
}

static void hist_io_put(void)
{
	if (--users)
		return;
	static_branch_disable(&hist_io_enabled);
	synchronize_rcu();
	hist_io_table_destroy();
}

#define CREATE_TRACE_POINTS
#include <trace/events/hist_io.h>

static_assert(sizeof(struct trace_event_raw_io_issue) == sizeof(struct hist_io_issue));
static_assert(sizeof(struct trace_event_raw_io_done) == sizeof(struct hist_io_done));

void hist_io_fire_issue(struct hist_io_issue *record, u64 now)
{
	trace_io_issue(record, now);
}

void hist_io_fire_done(struct hist_io_done *record)
{
	trace_io_done(record, 0);
}

void hist_io_lose_issue(void)
{
	const struct tracepoint_func *listener;

	guard(preempt_notrace)();
	listener = rcu_dereference_raw(__tracepoint_io_issue.funcs);
	for (; listener && READ_ONCE(listener->func); listener++) {
		if (listener->func == hist_probe_for(&event_io_issue))
			hist_count_lost_record(listener->data);
	}
}

void hist_io_submit(struct bio *bio)
{
	hist_io_own(bio);
}

void hist_io_inherit(struct bio *bio, struct bio *parent)
{
	hist_io_adopt(bio, hist_io_ref_to(hist_io_find(parent, HIST_IO_OWNER)));
}
EXPORT_SYMBOL_GPL(hist_io_inherit);

/* A volume that had the whole of @bio in flight goes on with that I/O as @part. */
static bool continue_as(const struct bio *bio, const void *part, dev_t volume)
{
	struct hist_io_entry *whole = bio && bio != part ? hist_io_find_volume(bio, volume) : NULL;
	struct hist_io_entry *entry;

	if (!whole)
		return hist_io_find_volume(part, volume);
	/* Without memory, the I/O ends with the bio. */
	entry = hist_io_add(part, HIST_IO_VOLUME);
	if (entry) {
		entry->io = whole->io;
		hist_io_remove(whole, HIST_IO_VOLUME);
	}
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
	if (!continue_as(bio, part, disk_devt(bio->bi_bdev->bd_disk)))
		hist_io_issue_bio(bio, part, sectors);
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
	hist_io_end_volumes(part, disk_devt(bdev->bd_disk), status);
	if (bio->bi_opf & REQ_PREFLUSH)
		hist_io_restart_wait(bio);
}
EXPORT_SYMBOL_GPL(hist_io_volume_done);

/**
 * hist_io_volume_request - fire io_issue for a volume that counts the requests of its paths
 * @rq: is being issued on one of the paths. Its end also ends the volume's I/O.
 * @volume: the volume
 */
void hist_io_volume_request(struct request *rq, struct gendisk *volume)
{
	if (!continue_as(rq->bio, rq, disk_devt(volume)))
		hist_io_issue_request(rq, volume);
}
EXPORT_SYMBOL_GPL(hist_io_volume_request);

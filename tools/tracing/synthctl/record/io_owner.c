// SPDX-License-Identifier: GPL-2.0
/*
 * Following a bio from the task that submits it to its device. The owner is noted at
 * submit_bio(), before io.max can hand the bio to a kworker, or else when it is queued. It
 * passes to whatever a partition or a volume maps the bio to.
 */
#include <string.h>

#include "record/io_track.h"
#include "system/names.h"

#define ROOT_CGROUP	1

/* The major number of all NVMe devices. */
#define EXTENDED_MAJOR	259

/* The task that caused @event, as the owner of an I/O that it submits now. */
struct io_owner io_owner_now(struct io_track *track, const struct io_event *event)
{
	const struct reader_client *client = &track->reader->client;
	struct io_owner owner = { event->pid, { -1 }, event->record->time };

	if (client->describe)
		client->describe(client->data, event->pid, &owner.facts);
	if (*event->comm)
		memcpy(owner.facts.comm, event->comm, sizeof(owner.facts.comm));
	return owner;
}

static bool is_within(const struct io_track *track, uint64_t cgroup, uint64_t ancestor)
{
	const struct reader_client *client = &track->reader->client;

	return cgroup && (ancestor <= ROOT_CGROUP || cgroup == ancestor ||
			  (client->is_within && client->is_within(client->data, cgroup, ancestor)));
}

/*
 * A bio is charged to the nearest cgroup with the io controller. That of its pages or of its
 * task says more, if it lies within that one. Otherwise the task works for another cgroup.
 */
static struct io_owner submitter(struct io_track *track, const struct io_event *event)
{
	const struct io_task_note *note = task_note(track->flushing, event->pid);
	struct io_owner owner = io_owner_now(track, event);

	if (note->pid == event->pid && event->at.op == IO_WRITE && note->value > ROOT_CGROUP &&
	    is_within(track, note->value, event->cgroup))
		owner.facts.cgroup = note->value;
	else if (!is_within(track, owner.facts.cgroup, event->cgroup))
		owner.facts.cgroup = event->cgroup;
	return owner;
}

void io_on_writeback(struct io_track *track, const struct io_event *event)
{
	*task_note(track->flushing, event->pid) =
		(struct io_task_note){ event->pid, event->cgroup };
}

void io_on_written_back(struct io_track *track, const struct io_event *event)
{
	struct io_task_note *note = task_note(track->flushing, event->pid);

	if (note->pid == event->pid)
		note->value = 0;
}

/* A bio without data may never reach the device, which need not have a cache to flush. */
void io_on_submit(struct io_track *track, const struct io_event *event)
{
	struct io_pending *bio;

	if (!event->bytes || event->at.op == IO_OTHER)
		return;
	bio = io_store_add(&track->store, IO_ANNOUNCED, event->at);
	bio->owner = submitter(track, event);
	bio->ioprio = event->ioprio;
}

/* The one for which the next cache flush is done: one of task @pid, or else the oldest. */
struct io_pending *io_first_waiter(struct io_device *device, int pid)
{
	struct io_pending *io, *oldest = NULL;

	TAILQ_FOREACH(io, &device->waiters, waiting) {
		if (io->has_flush)
			continue;
		if (pid < 0 || io->owner.pid == pid)
			return io;
		oldest = oldest ?: io;
	}
	return oldest;
}

static struct io_pending *find_announced(struct io_track *track, struct io_position at, int pid)
{
	struct io_pending *bio = io_store_find(&track->store, IO_ANNOUNCED, at, pid);

	return bio && bio->at.sector == at.sector && bio->at.end == at.end ? bio : NULL;
}

/* When a volume maps to a partition, its event has the partition's sector but the disk's number. */
static bool leave_partition(struct io_track *track, const struct io_event *event)
{
	struct io_position on_disk = event->from;
	struct io_pending *bio = find_announced(track, event->from, event->pid);

	on_disk.dev = event->at.dev;
	if (!bio && io_device(&track->devices, event->from.dev, 0)->kind == DEVICE_UNKNOWN)
		bio = find_announced(track, on_disk, event->pid);
	if (bio)
		io_store_move(&track->store, bio, IO_ANNOUNCED, event->at);
	return bio;
}

/* The bio of a volume, or the request of a multipath device, that @event maps a piece of. */
static struct io_pending *find_above(struct io_track *track, const struct io_event *event)
{
	struct io_device *device = io_device(&track->devices, event->from.dev, event->record->time);
	struct io_pending *last;

	if (device->kind == DEVICE_DISK)
		return io_store_find(&track->store, IO_ISSUED, event->from, -1);
	if (event->at.op != IO_FLUSH)
		return io_store_find(&track->store, IO_QUEUED, event->from, event->pid);
	/* A volume passes one flush on to each of its disks. */
	last = TAILQ_LAST(&device->waiters, io_list);
	return io_first_waiter(device, event->pid) ?: last;
}

/* NVMe multipath passes on the bio itself, and its namespace counts the requests of the paths. */
static bool is_path(const struct io_pending *above, const struct io_event *event)
{
	return above->stage == IO_QUEUED && event->from.sector == event->at.sector &&
	       event->from.dev >> MINOR_BITS == EXTENDED_MAJOR &&
	       event->at.dev >> MINOR_BITS == EXTENDED_MAJOR;
}

static void take_path(struct io_track *track, struct io_pending *above, struct io_pending *bio,
		      const struct io_event *event)
{
	bio->head = event->from.dev;
	bio->owner.since = above->owner.since;
	if (event->needs_flush)
		io_store_set_waiting(bio, &device_of(track, event)->waiters);
	bio->needs_flush = event->needs_flush;
	bio->is_forced = event->is_forced;
	/* It may have been reported while it waited for a path. */
	io_report_done(track, above, event);
	if (event->from.end < above->at.end)
		above->at.sector = event->from.end;
	else
		io_store_remove(&track->store, above);
}

void io_on_remap(struct io_track *track, const struct io_event *event)
{
	struct io_pending *above = find_above(track, event), *bio;

	if (!above) {
		leave_partition(track, event);
		return;
	}
	bio = io_store_add(&track->store, IO_ANNOUNCED, event->at);
	bio->owner = above->owner;
	bio->owner.since = event->record->time;
	bio->ioprio = above->ioprio;
	if (is_path(above, event))
		take_path(track, above, bio, event);
	else if (above->stage == IO_QUEUED)
		io_volume_mapped(track, above, event);
	else if (event->at.op == IO_FLUSH)
		io_store_set_waiting(bio, &device_of(track, event)->waiters);
}

void io_on_queue(struct io_track *track, const struct io_event *event)
{
	struct io_pending *bio = find_announced(track, event->at, event->pid);
	struct io_device *device = device_of(track, event);

	if (bio) {
		io_store_move(&track->store, bio, IO_QUEUED, event->at);
	} else {
		bio = io_store_add(&track->store, IO_QUEUED, event->at);
		bio->owner = submitter(track, event);
	}
	io_describe(bio, event);
	bio->needs_flush = event->needs_flush;
	bio->is_forced = event->is_forced;
	bio->queued_at = event->record->time;
	bio->queued_on = event->record->cpu;
	bio->queued_by = *common_of(event->record);
	io_store_set_waiting(bio, event->needs_flush ? &device->waiters : NULL);
	io_store_set_unreported(&track->store, bio, device->kind == DEVICE_VOLUME);
}

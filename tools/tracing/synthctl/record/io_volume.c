// SPDX-License-Identifier: GPL-2.0
/*
 * Following the bios of a volume. Its driver may cut one into parts, and counts each as an
 * I/O. Only kprobes show those: the functions that keep the statistics name each part by an
 * address, its "token". A bio for which no part is seen is reported whole. Since that is not
 * known when it is queued, its io_issue comes later, with the time of then.
 *
 * A kprobe does not fire in an interrupt that has landed in another kprobe. So a part also
 * ends with its bio, or when its token is used again.
 */
#include <string.h>

#include "record/io_track.h"

/* A bio that has had no part for this long is held up in its volume, and must be seen to wait. */
#define HELD_NS 20000000

static struct io_position part_position(uint64_t token)
{
	return (struct io_position){ .sector = token, .end = token };
}

static void report_whole(struct io_track *track, struct io_pending *bio)
{
	struct record cause = { bio->queued_at, &bio->queued_by, .cpu = bio->queued_on };

	io_store_set_unreported(&track->store, bio, false);
	io_report_issue(track, bio, &cause);
}

void io_volume_tick(struct io_track *track)
{
	struct io_pending *bio;

	while ((bio = TAILQ_FIRST(&track->store.unreported)) &&
	       bio->queued_at + HELD_NS < track->reader->time) {
		if (io_device(&track->devices, bio->at.dev, 0)->kind == DEVICE_VOLUME)
			report_whole(track, bio);
		else
			io_store_set_unreported(&track->store, bio, false);
	}
}

static void end_part(struct io_track *track, struct io_pending *part, const struct io_event *event)
{
	io_report_done(track, part, event);
	io_store_remove(&track->store, part);
}

static struct io_pending *find_part(struct io_track *track, uint64_t token)
{
	struct io_pending *part = io_store_next(&track->store, IO_PART, part_position(token));

	return part && part->at.end == token ? part : NULL;
}

/* By now the bio may have been cut or advanced, so that only its end is what it was. */
void io_on_bio_complete(struct io_track *track, const struct io_event *event)
{
	struct io_device *device = device_of(track, event);
	struct io_pending *bio = io_store_find(&track->store, IO_QUEUED, event->at, -1);

	track->last_error[event->record->cpu] = event->error;
	if (!bio || bio->at.end != event->at.end)
		bio = io_store_next(&track->store, IO_QUEUED, event->at);
	if (!bio || bio->at.end != event->at.end)
		return;
	while (!TAILQ_EMPTY(&bio->parts))
		end_part(track, TAILQ_FIRST(&bio->parts), event);
	if (device->kind != DEVICE_DISK) {
		device->kind = DEVICE_VOLUME;
		if (!bio->has_parts && !bio->reported_as)
			report_whole(track, bio);
		io_report_done(track, bio, event);
	}
	io_store_remove(&track->store, bio);
}

/* If the whole bio has been reported, that I/O goes on as its first part. */
static void begin_part(struct io_track *track, struct io_pending *bio, uint64_t token,
		       struct io_position at, const struct io_event *event)
{
	struct io_pending *part = find_part(track, token);

	if (part)
		end_part(track, part, event);
	part = io_store_add(&track->store, IO_PART, part_position(token));
	io_store_set_whole(part, bio);
	part->owner = bio->owner;
	part->shown = at;
	part->bytes = (at.end - at.sector) * 512;
	part->ioprio = bio->ioprio;
	memcpy(part->rwbs, bio->rwbs, sizeof(part->rwbs));
	part->reported_as = bio->reported_as;
	bio->reported_as = 0;
	bio->has_parts = true;
	io_store_set_unreported(&track->store, bio, false);
	if (!part->reported_as)
		io_report_issue(track, part, event->record);
}

/* md, zram and most others name a part by a bio, which says where it lies. */
void io_on_part(struct io_track *track, const struct io_event *event)
{
	struct io_pending *bio = io_store_find(&track->store, IO_QUEUED, event->at, event->pid);

	if (bio && device_of(track, event)->kind != DEVICE_DISK)
		begin_part(track, bio, event->token, event->at, event);
}

void io_on_part_end(struct io_track *track, const struct io_event *event)
{
	struct io_pending *part = find_part(track, event->token);

	track->last_error[event->record->cpu] = event->error;
	if (part)
		end_part(track, part, event);
}

/*
 * Device-mapper names a part by a private structure. Where it lies is told by the remap that
 * follows in the same task, and how it ended by the completion that came just before.
 */
void io_on_mapper(struct io_track *track, const struct io_event *event)
{
	struct io_pending *part = event->is_end ? find_part(track, event->token) : NULL;
	struct io_event end = *event;

	end.error = track->last_error[event->record->cpu];
	if (part)
		end_part(track, part, &end);
	else if (!event->is_end)
		*task_note(track->mapping, event->pid) =
			(struct io_task_note){ event->pid, event->token };
	else
		for (size_t i = 0; i < NR_TASK_NOTES; i++)
			if (track->mapping[i].value == event->token)
				track->mapping[i].value = 0;
}

/* @event has mapped a piece of @bio to a device below. */
void io_volume_mapped(struct io_track *track, struct io_pending *bio, const struct io_event *event)
{
	struct io_task_note *note = task_note(track->mapping, event->pid);

	if (event->at.op == IO_FLUSH)
		bio->has_flush = true;
	if (note->pid != event->pid || !note->value)
		return;
	/* The data that follows a flush has not been queued for the time of that. */
	if (bio->has_flush && bio->has_parts)
		bio->owner.since = event->record->time;
	begin_part(track, bio, note->value, event->from, event);
	note->value = 0;
}

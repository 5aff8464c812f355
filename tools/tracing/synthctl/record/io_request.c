// SPDX-License-Identifier: GPL-2.0
/*
 * Following the requests of a disk. One that is requeued is issued twice, and may have been
 * merged with others by then. One in a flush sequence completes twice, and one that only
 * asks for a flush completes without ever being issued.
 */
#include <sys/param.h>

#include "record/io_track.h"

/* @request belongs to the owner of its oldest bio. */
static void inherit(struct io_pending *request, const struct io_pending *bio)
{
	if (request->owner.since && request->owner.since <= bio->owner.since)
		return;
	request->owner = bio->owner;
	request->head = bio->head;
	request->ioprio = request->ioprio ?: bio->ioprio;
}

/* The pieces of a bio that was split may be issued in any order. */
static void keep_front(struct io_track *track, const struct io_pending *bio, uint64_t end)
{
	struct io_position at = { bio->at.dev, bio->at.op, bio->at.sector, end };
	struct io_pending *front = io_store_add(&track->store, bio->stage, at);

	front->owner = bio->owner;
	front->head = bio->head;
	front->ioprio = bio->ioprio;
	front->needs_flush = bio->needs_flush;
	front->is_forced = bio->is_forced;
}

static void take_bios(struct io_track *track, struct io_pending *request,
		      const struct io_event *event, struct io_position rest)
{
	while (rest.sector < rest.end) {
		struct io_pending *bio =
			io_store_find(&track->store, IO_QUEUED, rest, event->pid) ?:
			io_store_find(&track->store, IO_ANNOUNCED, rest, event->pid);

		if (!bio)
			return;
		if (bio->at.sector < rest.sector)
			keep_front(track, bio, rest.sector);
		inherit(request, bio);
		request->needs_flush |= bio->needs_flush;
		request->is_forced |= bio->is_forced && !event->is_forced;
		rest.sector = bio->at.end;
		if (bio->at.end > rest.end)
			bio->at.sector = rest.end;
		else
			io_store_remove(&track->store, bio);
	}
}

static void take_waiter(struct io_track *track, struct io_pending *flush,
			const struct io_event *event)
{
	struct io_pending *waiter = io_first_waiter(device_of(track, event), -1);

	if (!waiter)
		return;
	inherit(flush, waiter);
	waiter->has_flush = true;
	/* A multipath device of device-mapper has passed its flush on, and nothing else follows. */
	if (waiter->stage == IO_ANNOUNCED && !waiter->head)
		io_store_remove(&track->store, waiter);
}

static struct io_pending *find_requeued(struct io_track *track, struct io_position at)
{
	struct io_position from = { at.dev, at.op, .end = MIN(at.sector + 1, at.end) };
	struct io_pending *request = io_store_next(&track->store, IO_REQUEUED, from);

	return request && request->at.sector >= at.sector && request->at.end <= at.end ?
	       request : NULL;
}

/* The first requeued request within @event's goes on as that, and the others end with it. */
static bool issue_again(struct io_track *track, const struct io_event *event)
{
	struct io_pending *request = find_requeued(track, event->at), *merged;
	struct io_position before = event->at, after = event->at;
	bool is_same;

	if (!request)
		return false;
	is_same = request->at.sector == event->at.sector && request->at.end == event->at.end;
	before.end = request->at.sector;
	after.sector = request->at.end;
	io_store_move(&track->store, request, IO_ISSUED, event->at);
	while (!is_same && (merged = find_requeued(track, after))) {
		after.sector = merged->at.end;
		io_report_done(track, merged, event);
		io_store_remove(&track->store, merged);
	}
	take_bios(track, &(struct io_pending){}, event, before);
	take_bios(track, &(struct io_pending){}, event, after);
	return true;
}

/* A queue without a disk has only the commands of a controller. */
void io_on_issue(struct io_track *track, const struct io_event *event)
{
	struct io_pending *request;

	if (!event->at.dev || issue_again(track, event))
		return;
	device_of(track, event)->kind = DEVICE_DISK;
	request = io_store_add(&track->store, IO_ISSUED, event->at);
	io_describe(request, event);
	if (event->at.op == IO_FLUSH)
		take_waiter(track, request, event);
	else if (event->at.sector == event->at.end)
		request->owner = io_owner_now(track, event);
	else
		take_bios(track, request, event, event->at);
	io_report_issue(track, request, event->record);
}

static struct io_pending *find_request(struct io_track *track, enum io_stage stage,
				       struct io_position at)
{
	struct io_position rest = { at.dev, at.op, at.sector, MAX(at.end, at.sector + 1) };
	struct io_pending *request = io_store_find(&track->store, stage, rest, -1);

	if (request && request->at.sector == at.sector)
		return request;
	/* A flush or a passthrough command has no sector, and a zone append ends at another. */
	at.end = 0;
	return at.op >= IO_FLUSH ? io_store_next(&track->store, stage, at) : NULL;
}

/* A request may also be requeued before it has been issued, and is then not found. */
void io_on_requeue(struct io_track *track, const struct io_event *event)
{
	struct io_pending *request = find_request(track, IO_ISSUED, event->at);

	if (request && request->at.sector == event->at.sector && request->at.end == event->at.end)
		io_store_move(&track->store, request, IO_REQUEUED, request->at);
}

/* The data of a flush sequence has not been queued for the time that its flush took. */
static void end_flush(struct io_track *track, const struct io_event *event)
{
	struct io_pending *waiter;

	TAILQ_FOREACH(waiter, &device_of(track, event)->waiters, waiting)
		if (waiter->has_flush)
			waiter->owner.since = event->record->time;
}

static struct io_pending *find_empty_write(struct io_device *device)
{
	struct io_pending *waiter, *oldest = NULL;

	TAILQ_FOREACH(waiter, &device->waiters, waiting) {
		if (waiter->at.op != IO_FLUSH)
			continue;
		if (waiter->has_flush)
			return waiter;
		oldest = oldest ?: waiter;
	}
	return oldest;
}

/*
 * This is the end of a flush sequence, of a request that failed before it was issued, or of
 * one from before the run. None of them has an event.
 */
static void end_unissued(struct io_track *track, const struct io_event *event)
{
	struct io_pending *ending = find_request(track, IO_ENDING, event->at);

	if (!ending && event->at.sector == event->at.end && event->at.op == IO_WRITE)
		ending = find_empty_write(device_of(track, event));
	if (ending)
		io_store_remove(&track->store, ending);
	else
		take_bios(track, &(struct io_pending){}, event, event->at);
}

static void end_request(struct io_track *track, struct io_pending *request,
			const struct io_event *event)
{
	if (request->at.op == IO_FLUSH)
		end_flush(track, event);
	request->shown = request->at;
	io_report_done(track, request, event);
	if (!request->needs_flush && !request->is_forced) {
		io_store_remove(&track->store, request);
		return;
	}
	io_store_move(&track->store, request, IO_ENDING, request->at);
	request->owner.since = event->record->time;
	if (request->is_forced)
		io_store_set_waiting(request, &device_of(track, event)->waiters);
}

void io_on_complete(struct io_track *track, const struct io_event *event)
{
	bool has_data = event->at.sector != event->at.end || event->at.op >= IO_FLUSH;
	struct io_pending *request = NULL;

	if (!event->at.dev)
		return;
	track->last_error[event->record->cpu] = event->error;
	if (has_data)
		request = find_request(track, IO_ISSUED, event->at) ?:
			  find_request(track, IO_REQUEUED, event->at);
	if (!request)
		end_unissued(track, event);
	else if (request->at.sector == event->at.sector && event->at.end < request->at.end)
		request->at.sector = event->at.end;
	else
		end_request(track, request, event);
}

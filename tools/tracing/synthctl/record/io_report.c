// SPDX-License-Identifier: GPL-2.0
/* Making the records of io_issue and io_done, and handing them to their listeners. */
#include <string.h>
#include <sys/param.h>

#include "record/io.h"
#include "record/io_track.h"

/* Marks the id under which a request also counts for its NVMe namespace. */
#define OF_HEAD (1ULL << 63)

/* Takes what the events are to say of @io from @event. */
void io_describe(struct io_pending *io, const struct io_event *event)
{
	io->shown = event->at;
	io->bytes = event->bytes;
	io->ioprio = event->ioprio ?: io->ioprio;
	memcpy(io->rwbs, event->rwbs, sizeof(io->rwbs));
}

static void tell(struct io_track *track, const struct record *cause, const void *data, size_t size)
{
	struct record record = *cause;

	record.data = data;
	record.size = size;
	audience_tell(&track->reader->audiences[0], &record);
}

static void tell_issue(struct io_track *track, struct io_issue *issue, const struct record *cause)
{
	const struct io_device *device = io_device(&track->devices, issue->dev, cause->time);

	issue->common.type = IO_ISSUE_ID;
	memcpy(issue->disk, device->name, sizeof(issue->disk));
	tell(track, cause, issue, sizeof(*issue));
}

/* The event has the time, the CPU, the stack and the common fields of @cause. */
void io_report_issue(struct io_track *track, struct io_pending *io, const struct record *cause)
{
	const struct io_owner *owner = &io->owner;
	struct io_issue issue = {
		.common = *common_of(cause),
		.id = io->id,
		.queue = owner->since ? cause->time - MIN(owner->since, cause->time) : 0,
		.cgroup = owner->facts.cgroup,
		.sector = io->shown.sector,
		.dev = io->shown.dev,
		.nr_sector = io->shown.end - io->shown.sector,
		.bytes = io->bytes,
		.pid = owner->pid,
		.tgid = owner->facts.tgid,
		.ioprio = io->ioprio,
	};

	memcpy(issue.rwbs, io->rwbs, sizeof(issue.rwbs));
	memcpy(issue.comm, owner->facts.comm, sizeof(issue.comm));
	io->reported_as = io->id;
	tell_issue(track, &issue, cause);
	if (!io->head)
		return;
	issue.id |= OF_HEAD;
	issue.dev = io->head;
	tell_issue(track, &issue, cause);
}

/* Does nothing for an I/O that has had no io_issue. */
void io_report_done(struct io_track *track, struct io_pending *io, const struct io_event *event)
{
	struct io_done done = {
		.common = *common_of(event->record),
		.id = io->reported_as,
		.sector = io->shown.sector,
		.dev = io->shown.dev,
		.nr_sector = io->shown.end - io->shown.sector,
		.error = event->error,
		.ioprio = io->ioprio,
	};

	if (!io->reported_as)
		return;
	io->reported_as = 0;
	done.common.type = IO_DONE_ID;
	memcpy(done.rwbs, io->rwbs, sizeof(done.rwbs));
	tell(track, event->record, &done, sizeof(done));
	if (!io->head)
		return;
	done.id |= OF_HEAD;
	done.dev = io->head;
	tell(track, event->record, &done, sizeof(done));
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What io.c shares with the files that follow each I/O: io_owner.c until it reaches a device,
 * io_request.c on a disk, and io_volume.c on a volume.
 */
#ifndef RECORD_IO_TRACK_H
#define RECORD_IO_TRACK_H

#include "record/io_devices.h"
#include "record/source.h"

/* A task's note is lost if another task, whose id is the same modulo this, makes one. */
#define NR_TASK_NOTES 256

/**
 * struct io_event - a record of any of the block layer's events; what it lacks is 0
 * @record: the record
 * @pid: the task that caused it
 * @at: the I/O
 * @from: for a remap, the same I/O on the device above
 * @bytes: the size of the I/O
 * @error: how it ended
 * @ioprio: its priority
 * @token: the address of what a volume counts as one I/O
 * @is_end: the volume has finished with @token
 * @cgroup: the cgroup to which the I/O is charged
 * @needs_flush: it has the flag PREFLUSH
 * @is_forced: it has the flag FUA
 * @rwbs: all its flags
 * @comm: the task's name
 */
struct io_event {
	const struct record *record;
	int32_t pid;
	struct io_position at;
	struct io_position from;
	uint32_t bytes;
	int32_t error;
	uint16_t ioprio;
	uint64_t token;
	bool is_end;
	uint64_t cgroup;
	bool needs_flush;
	bool is_forced;
	char rwbs[RWBS_LEN];
	char comm[COMM_LEN];
};

/* What task @pid is in the middle of. */
struct io_task_note {
	int32_t pid;
	uint64_t value;
};

/**
 * struct io_track - the state of all block I/O
 * @reader: to whose listeners the events go
 * @store: what is under way
 * @devices: where
 * @flushing: the cgroup whose pages a task is writing back
 * @mapping: the token of the I/O that a task is passing through device-mapper
 * @last_error: for each CPU, how the last I/O that completed there ended
 */
struct io_track {
	struct reader *reader;
	struct io_store store;
	struct io_devices devices;
	struct io_task_note flushing[NR_TASK_NOTES];
	struct io_task_note mapping[NR_TASK_NOTES];
	int32_t *last_error;
};

static inline struct io_task_note *task_note(struct io_task_note *notes, int32_t pid)
{
	return &notes[(uint32_t)pid % NR_TASK_NOTES];
}

static inline struct io_device *device_of(struct io_track *track, const struct io_event *event)
{
	return io_device(&track->devices, event->at.dev, event->record->time);
}

/* In io_report.c. */
void io_describe(struct io_pending *io, const struct io_event *event);
void io_report_issue(struct io_track *track, struct io_pending *io, const struct record *cause);
void io_report_done(struct io_track *track, struct io_pending *io, const struct io_event *event);

/* In io_owner.c. */
struct io_owner io_owner_now(struct io_track *track, const struct io_event *event);
struct io_pending *io_first_waiter(struct io_device *device, int pid);
void io_on_submit(struct io_track *track, const struct io_event *event);
void io_on_writeback(struct io_track *track, const struct io_event *event);
void io_on_written_back(struct io_track *track, const struct io_event *event);
void io_on_remap(struct io_track *track, const struct io_event *event);
void io_on_queue(struct io_track *track, const struct io_event *event);

/* In io_request.c. */
void io_on_issue(struct io_track *track, const struct io_event *event);
void io_on_requeue(struct io_track *track, const struct io_event *event);
void io_on_complete(struct io_track *track, const struct io_event *event);

/* In io_volume.c. */
void io_volume_mapped(struct io_track *track, struct io_pending *bio, const struct io_event *event);
void io_volume_tick(struct io_track *track);
void io_on_bio_complete(struct io_track *track, const struct io_event *event);
void io_on_part(struct io_track *track, const struct io_event *event);
void io_on_part_end(struct io_track *track, const struct io_event *event);
void io_on_mapper(struct io_track *track, const struct io_event *event);

#endif /* RECORD_IO_TRACK_H */

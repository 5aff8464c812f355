// SPDX-License-Identifier: GPL-2.0
/* The records of io_issue and io_done, which have the fields of trace/events/hist_io.h. */
#include <linux/blktrace_api.h>

#include "../common/io.h"
#include "io_probes.h"
#include "own_events.h"

/* blk_fill_rwbs() has more letters in later kernels. */
#define RWBS_SIZE 16

static_assert(DISK_NAME_LEN == 32);

struct issue {
	struct hist_record_header header;
	u64 id, queue, cgroup;
	sector_t sector;
	dev_t dev;
	unsigned int nr_sector, bytes;
	pid_t pid, tgid;
	unsigned short ioprio;
	char rwbs[RWBS_SIZE];
	char comm[TASK_COMM_LEN];
	char disk[DISK_NAME_LEN];
};

static const struct hist_record_field issue_fields[] = {
	HIST_OWN_NUMBER(issue, u64, id),
	HIST_OWN_NUMBER(issue, u64, queue),
	HIST_OWN_NUMBER(issue, u64, cgroup),
	HIST_OWN_NUMBER(issue, sector_t, sector),
	HIST_OWN_NUMBER(issue, dev_t, dev),
	HIST_OWN_NUMBER(issue, unsigned int, nr_sector),
	HIST_OWN_NUMBER(issue, unsigned int, bytes),
	HIST_OWN_NUMBER(issue, pid_t, pid),
	HIST_OWN_NUMBER(issue, pid_t, tgid),
	HIST_OWN_NUMBER(issue, unsigned short, ioprio),
	HIST_OWN_STRING(issue, 16, rwbs),
	HIST_OWN_STRING(issue, 16, comm),
	HIST_OWN_STRING(issue, 32, disk),
};

struct hist_own_event hist_io_issue_event = {
	"io_issue", issue_fields, ARRAY_SIZE(issue_fields), hist_io_probes_get, hist_io_probes_put
};

void hist_io_fire_issue(const struct hist_io *io, const struct gendisk *disk,
			const struct hist_task_info *owner, u64 queue)
{
	struct issue record;

	record.id = io->id;
	record.queue = queue;
	record.cgroup = hist_group_id(owner->cgroup);
	record.sector = io->sector;
	record.dev = io->dev;
	record.nr_sector = io->nr_sector;
	record.bytes = io->bytes;
	record.pid = owner->pid;
	record.tgid = owner->tgid;
	record.ioprio = io->ioprio;
	blk_fill_rwbs(record.rwbs, io->opf);
	memcpy(record.comm, owner->comm, sizeof(record.comm));
	memcpy(record.disk, disk->disk_name, sizeof(record.disk));
	hist_own_fire(&hist_io_issue_event, &record.header);
}

void hist_io_lose_issue(void)
{
	hist_own_lose(&hist_io_issue_event);
}

struct done {
	struct hist_record_header header;
	u64 id;
	sector_t sector;
	dev_t dev;
	unsigned int nr_sector;
	int error;
	unsigned short ioprio;
	char rwbs[RWBS_SIZE];
};

static const struct hist_record_field done_fields[] = {
	HIST_OWN_NUMBER(done, u64, id),
	HIST_OWN_NUMBER(done, sector_t, sector),
	HIST_OWN_NUMBER(done, dev_t, dev),
	HIST_OWN_NUMBER(done, unsigned int, nr_sector),
	HIST_OWN_NUMBER(done, int, error),
	HIST_OWN_NUMBER(done, unsigned short, ioprio),
	HIST_OWN_STRING(done, 16, rwbs),
};

struct hist_own_event hist_io_done_event = {
	"io_done", done_fields, ARRAY_SIZE(done_fields), hist_io_probes_get, hist_io_probes_put
};

void hist_io_fire_done(const struct hist_io *io, blk_status_t status)
{
	struct done record;

	record.id = io->id;
	record.sector = io->sector;
	record.dev = io->dev;
	record.nr_sector = io->nr_sector;
	record.error = status ? blk_status_to_errno(status) : 0;
	record.ioprio = io->ioprio;
	blk_fill_rwbs(record.rwbs, io->opf);
	hist_own_fire(&hist_io_done_event, &record.header);
}

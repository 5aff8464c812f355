/* SPDX-License-Identifier: GPL-2.0 */
/* The records of io_issue and io_done, as trace/events/hist_io.h lays them out. */
#ifndef _HIST_IO_RECORDS_H
#define _HIST_IO_RECORDS_H

#include <linux/blkdev.h>
#include <linux/trace_events.h>

#define HIST_IO_RWBS_LEN 8

struct hist_io_issue {
	struct trace_entry header;
	u64 id, queue, cgroup;
	sector_t sector;
	dev_t dev;
	unsigned int nr_sector, bytes;
	pid_t pid, tgid;
	unsigned short ioprio;
	char rwbs[HIST_IO_RWBS_LEN];
	char comm[TASK_COMM_LEN];
	char disk[DISK_NAME_LEN];
};

struct hist_io_done {
	struct trace_entry header;
	u64 id;
	sector_t sector;
	dev_t dev;
	unsigned int nr_sector;
	int error;
	unsigned short ioprio;
	char rwbs[HIST_IO_RWBS_LEN];
};

#endif /* _HIST_IO_RECORDS_H */

/* SPDX-License-Identifier: GPL-2.0 */
/* The records of synthtrace:io_issue and io_done. Documentation/tasks.rst explains the fields. */
#ifndef RECORD_IO_EVENTS_H
#define RECORD_IO_EVENTS_H

#include "record/reader.h"

/* As in the module, since a dry run plans for the module with these formats. */
#define RWBS_LEN	8
#define COMM_LEN	16
#define DISK_NAME_LEN	32

struct io_issue {
	struct record_common common;
	uint64_t id;
	uint64_t queue;
	uint64_t cgroup;
	uint64_t sector;
	uint32_t dev;
	uint32_t nr_sector;
	uint32_t bytes;
	int32_t pid;
	int32_t tgid;
	uint16_t ioprio;
	char rwbs[RWBS_LEN];
	char comm[COMM_LEN];
	char disk[DISK_NAME_LEN];
};

struct io_done {
	struct record_common common;
	uint64_t id;
	uint64_t sector;
	uint32_t dev;
	uint32_t nr_sector;
	int32_t error;
	uint16_t ioprio;
	char rwbs[RWBS_LEN];
};

#endif /* RECORD_IO_EVENTS_H */

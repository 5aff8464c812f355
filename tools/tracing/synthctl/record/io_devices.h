/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of the block devices that events name by number. */
#ifndef RECORD_IO_DEVICES_H
#define RECORD_IO_DEVICES_H

#include "record/io_store.h"

enum io_device_kind {
	DEVICE_UNKNOWN,
	DEVICE_DISK,	/* It has requests. */
	DEVICE_VOLUME,	/* It has only bios. */
};

/**
 * struct io_device - one device
 * @dev: its number, as events give it
 * @kind: from sysfs, or else from its events
 * @name: the kernel's, or "MAJOR:MINOR" if that cannot be had
 * @waiters: its I/O that waits for a cache flush, the oldest first
 */
struct io_device {
	uint32_t dev;
	enum io_device_kind kind;
	char name[DISK_NAME_LEN];
	struct io_list waiters;
};

/**
 * struct io_devices - all that have been seen
 * @tree: for tsearch()
 * @is_live: they are those of this machine
 * @listed_at: the time of the record at which this machine's were last listed
 */
struct io_devices {
	void *tree;
	bool is_live;
	uint64_t listed_at;
};

void io_devices_init(struct io_devices *devices, bool is_live, uint64_t time);
void io_devices_free(struct io_devices *devices);
struct io_device *io_device(struct io_devices *devices, uint32_t dev, uint64_t time);

#endif /* RECORD_IO_DEVICES_H */

// SPDX-License-Identifier: GPL-2.0
/*
 * The names come from /proc/diskstats, since only that has the numbers of hidden disks, such
 * as the paths of an NVMe namespace.
 */
#include <search.h>
#include <unistd.h>

#include "record/io_devices.h"
#include "system/names.h"
#include "util/util.h"

/* A number may be given to another device, so the list is read again after this long. */
#define LIST_LASTS_NS 1000000000

static int compare(const void *left, const void *right)
{
	const struct io_device *a = left, *b = right;

	return (a->dev > b->dev) - (a->dev < b->dev);
}

static struct io_device *find(struct io_devices *devices, uint32_t dev)
{
	struct io_device *const *found = tfind(&(struct io_device){ dev }, &devices->tree, compare);

	return found ? *found : NULL;
}

static struct io_device *find_or_add(struct io_devices *devices, uint32_t dev)
{
	struct io_device *device = find(devices, dev);

	if (device)
		return device;
	device = must_zalloc(1, sizeof(*device));
	device->dev = dev;
	snprintf(device->name, sizeof(device->name), "%u:%u", dev >> MINOR_BITS,
		 dev & ((1U << MINOR_BITS) - 1));
	TAILQ_INIT(&device->waiters);
	must(tsearch(device, &devices->tree, compare));
	return device;
}

static bool sysfs_has(const char *name, const char *file)
{
	autofree char *path = must_format("/sys/block/%s/%s", name, file);

	return !access(path, F_OK);
}

static void set_name(struct io_device *device, const char *name)
{
	if (!strcmp(device->name, name))
		return;
	snprintf(device->name, sizeof(device->name), "%s", name);
	/* A device of device-mapper has no kind until it has a table. */
	device->kind = sysfs_has(name, "mq") ? DEVICE_DISK :
		       sysfs_has(name, "queue") ? DEVICE_VOLUME : DEVICE_UNKNOWN;
}

/* Each line begins with MAJOR MINOR NAME. */
static void list_devices(struct io_devices *devices, uint64_t time)
{
	autofree char *all = devices->is_live ? read_text("/proc/diskstats") : NULL;
	char *rest = all;

	devices->listed_at = time;
	for (char *line; (line = strsep(&rest, "\n")) && *line;) {
		uint32_t major = strtoul(line, &line, 10), minor = strtoul(line, &line, 10);

		line = skip_blanks(line);
		set_name(find_or_add(devices, major << MINOR_BITS | minor), strsep(&line, " "));
	}
}

/* Lists them now, since a device may be gone by the time that its records are read. */
void io_devices_init(struct io_devices *devices, bool is_live, uint64_t time)
{
	*devices = (struct io_devices){ .is_live = is_live };
	list_devices(devices, time);
}

void io_devices_free(struct io_devices *devices)
{
	tdestroy(devices->tree, free);
}

/* @time is that of the record which names it. */
struct io_device *io_device(struct io_devices *devices, uint32_t dev, uint64_t time)
{
	if (time > devices->listed_at + LIST_LASTS_NS || !find(devices, dev))
		list_devices(devices, time);
	return find_or_add(devices, dev);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Reading one CPU's buffer, a page at a time. A page says that records were lost before it,
 * but only the CPU's statistics always say how many. The files are kept open, which
 * libtracefs does not do for the statistics.
 */
#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "record/buffer.h"
#include "record/page.h"
#include "tracefs/files.h"
#include "util/error.h"

/* Two gaps within this many pages mean that the reader is slower than the writer. */
#define CALM_PAGES	16

struct stats {
	uint64_t unread;
	uint64_t overrun;
	uint64_t refused;
	uint64_t now;
};

static int open_file(const char *folder, unsigned int cpu, const char *name)
{
	autofree char *path = must_format("%s/%sper_cpu/cpu%u/%s", tfs_top(), folder, cpu, name);
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	return fd < 0 ? fail("cannot open %s: %m", path) : fd;
}

/* This works for a CPU that is offline too, and its records come once it has any. */
int buffer_open(struct buffer *buffer, const char *folder, unsigned int cpu, bool snapshot)
{
	buffer->pages_fd = open_file(folder, cpu, snapshot ? "snapshot_raw" : "trace_pipe_raw");
	if (buffer->pages_fd < 0 || snapshot)
		return MIN(buffer->pages_fd, 0);
	buffer->stats_fd = open_file(folder, cpu, "stats");
	return MIN(buffer->stats_fd, 0);
}

void buffer_close(struct buffer *buffer)
{
	if (buffer->pages_fd >= 0)
		close(buffer->pages_fd);
	if (buffer->stats_fd >= 0)
		close(buffer->stats_fd);
}

static uint64_t number_after(const char *text, const char *label, char **end)
{
	const char *found = strstr(text, label);

	return found ? strtoull(found + strlen(label), end, 10) : 0;
}

static struct stats read_stats(const struct buffer *buffer)
{
	char text[512] = "", *point = "";
	struct stats stats = {};

	if (buffer->stats_fd < 0 || pread(buffer->stats_fd, text, sizeof(text) - 1, 0) <= 0)
		return stats;
	stats.unread = number_after(text, "entries:", NULL);
	stats.overrun = number_after(text, "\noverrun:", NULL);
	stats.refused = number_after(text, "\ncommit overrun:", NULL) +
			number_after(text, "\ndropped events:", NULL);
	stats.now = number_after(text, "\nnow ts:", &point);
	/* The kernel has rounded it to the nearest microsecond. */
	if (*point == '.')
		stats.now = stats.now * 1000000000 + strtoull(point + 1, NULL, 10) * 1000 + 499;
	return stats;
}

/* The time by the instance's clock, which a time namespace does not shift. Any thread may ask. */
uint64_t buffer_now(const struct buffer *buffer)
{
	return read_stats(buffer).now;
}

static void count_losses(struct buffer *buffer, const struct stats *stats)
{
	/* The counts begin anew when the buffer is emptied, or swapped with the snapshot. */
	buffer->lost += stats->overrun - MIN(stats->overrun, buffer->overrun) +
			stats->refused - MIN(stats->refused, buffer->refused);
	buffer->overrun = stats->overrun;
	buffer->refused = stats->refused;
	buffer->follows_gap = true;
}

/* Returns a batch, which may be empty, or NULL if there is no page to read. */
static struct batch *read_page(struct buffer *buffer, unsigned int cpu)
{
	size_t size = getpagesize();
	struct batch *batch = page_batch(size);

	if (read(buffer->pages_fd, page_of(batch), size) != (ssize_t)size) {
		free(batch);
		return NULL;
	}
	buffer->pages++;
	page_decode(batch, size, cpu);
	return batch;
}

/*
 * A reader that is too slow would stay at the oldest page, and find a gap before each one,
 * so that nothing could ever be paired. This drops the backlog for a stretch without gaps.
 */
static struct batch *skip_backlog(struct buffer *buffer, unsigned int cpu, struct batch *batch)
{
	uint64_t now = buffer_now(buffer);

	for (;;) {
		struct batch *next;

		if (batch->at < batch->end && batch->end[-1].time > now)
			return batch;
		next = read_page(buffer, cpu);
		if (!next)
			return batch;
		buffer->lost += batch->end - batch->at;
		free(batch);
		batch = next;
	}
}

static struct batch *pass_gap(struct buffer *buffer, unsigned int cpu, struct batch *batch)
{
	struct stats stats;

	if (buffer->pages < buffer->calm_from)
		batch = skip_backlog(buffer, cpu, batch);
	buffer->calm_from = buffer->pages + CALM_PAGES;
	stats = read_stats(buffer);
	count_losses(buffer, &stats);
	return batch;
}

/* With SUPPLY_BATCH, @batch gets the next page that has a record. */
enum supply buffer_read(struct buffer *buffer, unsigned int cpu, struct batch **batch)
{
	bool has_unread = false;

	for (;;) {
		struct batch *page = read_page(buffer, cpu);
		struct stats stats;

		if (page && page->follows_gap)
			page = pass_gap(buffer, cpu, page);
		if (page && page->at < page->end) {
			page->follows_gap = buffer->follows_gap;
			page->lost = buffer->lost;
			buffer->follows_gap = false;
			buffer->lost = 0;
			*batch = page;
			return SUPPLY_BATCH;
		}
		if (page) {
			free(page);
			continue;
		}
		/* Records are counted when they are committed, even if they are still hidden. */
		if (has_unread)
			return SUPPLY_HELD;
		stats = read_stats(buffer);
		if (stats.refused > buffer->refused)
			count_losses(buffer, &stats);
		has_unread = stats.unread;
		if (!has_unread)
			return SUPPLY_DRY;
	}
}

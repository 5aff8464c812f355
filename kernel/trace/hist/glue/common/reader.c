// SPDX-License-Identifier: GPL-2.0
/* Reads hist, hist_json, hist_drain and hist_waiting. */
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "../../core/env.h"
#include "reader.h"

/* The open files that have been polled. It changes under the lock of commands. */
int hist_pollers __read_mostly;

/**
 * struct reader - an open file
 * @lock: covers a whole read, and so all up to @item
 * @format: how it prints
 * @reading: what it reads
 * @copied: @copies has been filled
 * @printed: the last of them has been printed
 * @delivered: and the user has all of it, so the next drain may replace them
 * @copies: one for each trigger
 * @error: the last-error lines, or NULL
 * @copy: where the iterator is; NULL for @error
 * @item: 0 for its head, then its rows, then its foot
 * @polls: it counts in hist_pollers. The lock of commands covers this and the next two.
 * @hits_read: the hits that it has shown, or that were gone before
 * @hits_polled: the hits that poll() has told of
 */
struct reader {
	struct mutex lock; /* Comes before the lock of commands. */
	const struct hist_format *format;
	enum hist_reading reading;
	bool copied, printed, delivered;
	struct list_head copies;
	char *error;
	const struct hist_copy *copy;
	u32 item;
	bool polls;
	u64 hits_read, hits_polled;
};

static struct reader *reader_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static void *seek_item(struct seq_file *m, loff_t *position)
{
	struct reader *reader = m->private;
	loff_t left = *position;

	list_for_each_entry(reader->copy, &reader->copies, node) {
		reader->item = left;
		if (left <= reader->copy->entries + 1)
			return reader;
		left -= reader->copy->entries + 2;
	}
	reader->copy = NULL;
	reader->printed = left || !reader->error;
	return reader->printed ? NULL : reader;
}

static void *next_item(struct seq_file *m, void *item, loff_t *position)
{
	++*position;
	return seek_item(m, position);
}

static void stop_items(struct seq_file *m, void *item)
{
	cond_resched();
}

static int show_item(struct seq_file *m, void *item)
{
	const struct reader *reader = item;
	const struct hist_copy *copy = reader->copy;

	if (!copy) {
		seq_printf(m, "%s%s", list_empty(&reader->copies) ? "" : "\n", reader->error);
	} else if (!reader->item) {
		if (!list_is_first(&copy->node, &reader->copies))
			seq_puts(m, reader->format->between);
		reader->format->head(m, copy);
	} else if (reader->item <= copy->entries) {
		reader->format->row(m, copy, reader->item - 1);
	} else {
		reader->format->foot(m, copy);
	}
	return 0;
}

static const struct seq_operations items = {
	.start = seek_item,
	.next = next_item,
	.stop = stop_items,
	.show = show_item,
};

static void forget_copies(struct reader *reader)
{
	hist_free_copies(&reader->copies);
	kfree(reader->error);
	reader->error = NULL;
	reader->copied = false;
	reader->printed = false;
	reader->delivered = false;
}

/*
 * seq_read() gets its buffer, and a larger one for a wide row, only when it needs them. If
 * that failed after a drain, a reader that gave up would have lost the rows.
 */
static int provide_buffer(struct seq_file *m, struct hist_site *site)
{
	struct hist_trigger *trigger;
	size_t size = PAGE_SIZE;
	char *buffer;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger))
		size = max(size, hist_json_widest(trigger));
	if (size <= m->size)
		return 0;
	buffer = kvmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (!buffer)
		return -ENOMEM;
	kvfree(m->buf);
	m->buf = buffer;
	m->size = size;
	m->count = 0;
	return 0;
}

static int take_copies(struct reader *reader, struct file *file)
{
	bool drains = reader->reading == HIST_DRAIN_ROWS;
	const struct hist_copy *copy;
	struct hist_site *site;
	int err;

	guard(hist_commands)();
	site = hist_file_site(file);
	if (IS_ERR(site))
		return PTR_ERR(site);
	if (reader->format == &hist_text && hist_last_error(site)) {
		reader->error = kstrdup(hist_last_error(site), GFP_KERNEL);
		if (!reader->error)
			return -ENOMEM;
	}
	err = drains ? provide_buffer(file->private_data, site) : 0;
	err = err ?: hist_read_site(site, &reader->copies, reader->reading);
	if (err)
		return err;
	reader->hits_read = hist_read_hits(site, false);
	list_for_each_entry(copy, &reader->copies, node)
		reader->hits_read += drains ? 0 : copy->hits;
	reader->hits_polled = reader->hits_read;
	return 0;
}

static int refresh_copies(struct reader *reader, struct file *file)
{
	struct hist_copy *copy;
	int err;

	forget_copies(reader);
	err = take_copies(reader, file);
	if (err)
		return err;
	list_for_each_entry(copy, &reader->copies, node)
		reader->format->prepare(copy);
	reader->copied = true;
	return 0;
}

/* A reader that goes back before it has all of a drain gets that drain again. */
ssize_t hist_reader_read(struct file *file, char __user *buffer, size_t size, loff_t *offset)
{
	struct seq_file *m = file->private_data;
	struct reader *reader = m->private;
	ssize_t result = 0;

	if (!size)
		return 0;
	guard(mutex)(&reader->lock);
	if (!reader->copied ||
	    (!*offset && (reader->reading != HIST_DRAIN_ROWS || reader->delivered)))
		result = refresh_copies(reader, file);
	if (result)
		return result;
	if (*offset != m->read_pos || !*offset)
		reader->printed = false;
	result = seq_read(file, buffer, size, offset);
	reader->delivered |= result >= 0 && reader->printed && !m->count;
	return result;
}

__poll_t hist_reader_poll(struct file *file, struct poll_table_struct *table)
{
	struct reader *reader = reader_of(file);
	struct hist_site *site;
	__poll_t events;
	u64 hits;

	guard(hist_commands)();
	site = hist_file_site(file);
	if (IS_ERR(site))
		return EPOLLERR;
	if (!reader->polls) {
		reader->polls = true;
		WRITE_ONCE(hist_pollers, hist_pollers + 1);
		/* Events have no barrier between their count and their look at this. */
		if (hist_pollers == 1)
			hist_sync();
	}
	hist_file_wait(file, table);
	/* Pairs with wq_has_sleeper() under hist_wake_readers(). */
	smp_mb();
	hits = hist_read_hits(site, true);
	events = (hits != reader->hits_read ? EPOLLIN | EPOLLRDNORM : 0) |
		 (hits != reader->hits_polled ? EPOLLPRI : 0);
	reader->hits_polled = hits;
	return events;
}

/**
 * hist_reader_open - make a file a reader of histograms
 * @file: has no private data yet
 * @format: how it prints
 * @reading: what it reads
 *
 * Return: 0 or -ENOMEM.
 */
int hist_reader_open(struct file *file, const struct hist_format *format, enum hist_reading reading)
{
	struct reader *reader = __seq_open_private(file, &items, sizeof(*reader));
	struct hist_site *site;

	if (!reader)
		return -ENOMEM;
	mutex_init(&reader->lock);
	INIT_LIST_HEAD(&reader->copies);
	reader->format = format;
	reader->reading = reading;

	guard(hist_commands)();
	site = hist_file_site(file);
	if (!IS_ERR(site)) {
		reader->hits_read = hist_read_hits(site, false);
		reader->hits_polled = hist_read_hits(site, true);
	}
	return 0;
}

int hist_reader_release(struct inode *inode, struct file *file)
{
	struct reader *reader = reader_of(file);

	if (reader->polls) {
		guard(hist_commands)();
		WRITE_ONCE(hist_pollers, hist_pollers - 1);
	}
	forget_copies(reader);
	return seq_release_private(inode, file);
}

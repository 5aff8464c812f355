// SPDX-License-Identifier: GPL-2.0
/*
 * The files hist, hist_json, hist_drain and hist_waiting. A read at offset 0 takes
 * copies, and the rest of the file comes from those, one row at a time.
 */
#include <linux/namei.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "../../control/control.h"
#include "../../read/copy.h"
#include "../common/last_error.h"
#include "glue.h"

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
 * @polls: it counts in hist_pollers. This and the next two are under event_mutex.
 * @hits_read: the hits that it has shown, or that were gone before
 * @hits_polled: the hits that poll() has told of
 */
struct reader {
	struct mutex lock; /* Comes before event_mutex. */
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
static int provide_buffer(struct seq_file *m, struct trace_event_file *site)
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
	struct trace_event_file *site;
	int err;

	guard(mutex)(&event_mutex);
	site = event_file_file(file);
	if (!site)
		return -ENODEV;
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
static ssize_t read_items(struct file *file, char __user *buffer, size_t size, loff_t *offset)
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

static __poll_t poll_hits(struct file *file, struct poll_table_struct *table)
{
	struct reader *reader = reader_of(file);
	struct trace_event_file *site;
	__poll_t events;
	u64 hits;

	guard(mutex)(&event_mutex);
	site = event_file_file(file);
	if (!site)
		return EPOLLERR;
	if (!reader->polls) {
		reader->polls = true;
		WRITE_ONCE(hist_pollers, hist_pollers + 1);
		/* Events have no barrier between their count and their look at this. */
		if (hist_pollers == 1)
			hist_sync();
	}
	hist_poll_wait(file, table);
	/* Pairs with wq_has_sleeper() in hist_poll_wakeup(). */
	smp_mb();
	hits = hist_read_hits(site, true);
	events = (hits != reader->hits_read ? EPOLLIN | EPOLLRDNORM : 0) |
		 (hits != reader->hits_polled ? EPOLLPRI : 0);
	reader->hits_polled = hits;
	return events;
}

static int open_reader(struct inode *inode, struct file *file, const struct hist_format *format,
		       enum hist_reading reading)
{
	struct trace_event_file *site;
	struct reader *reader;
	int err = tracing_open_file_tr(inode, file);

	if (err)
		return err;
	file->private_data = NULL;
	reader = __seq_open_private(file, &items, sizeof(*reader));
	if (!reader) {
		tracing_release_file_tr(inode, file);
		return -ENOMEM;
	}
	mutex_init(&reader->lock);
	INIT_LIST_HEAD(&reader->copies);
	reader->format = format;
	reader->reading = reading;

	guard(mutex)(&event_mutex);
	site = event_file_file(file);
	if (site) {
		reader->hits_read = hist_read_hits(site, false);
		reader->hits_polled = hist_read_hits(site, true);
	}
	return 0;
}

static int release_reader(struct inode *inode, struct file *file)
{
	struct reader *reader = reader_of(file);

	if (reader->polls) {
		guard(mutex)(&event_mutex);
		WRITE_ONCE(hist_pollers, hist_pollers - 1);
	}
	forget_copies(reader);
	seq_release_private(inode, file);
	return tracing_release_file_tr(inode, file);
}

static int open_text(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_text, HIST_READ_ROWS);
}

static int open_json(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_json, HIST_READ_ROWS);
}

static int open_waiting(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_waiting, HIST_READ_STARTS);
}

/* A drain does what "clear" does, so it needs the right to write the trigger file. */
static int may_write_triggers(struct file *file)
{
	struct dentry *trigger;
	int err;

	trigger = lookup_positive_unlocked("trigger", file_dentry(file)->d_parent,
					   strlen("trigger"));
	if (IS_ERR(trigger))
		return PTR_ERR(trigger);
	err = inode_permission(file_mnt_idmap(file), d_inode(trigger), MAY_WRITE);
	dput(trigger);
	return err;
}

/* A program that copies or searches every file opens this one read-only, and must not drain. */
static int open_drain(struct inode *inode, struct file *file)
{
	if (!(file->f_mode & FMODE_WRITE))
		return open_json(inode, file);
	return may_write_triggers(file) ?: open_reader(inode, file, &hist_json, HIST_DRAIN_ROWS);
}

/* seq_lseek() would print without the reader's lock. seq_read() finds the offset itself. */
#define READER_OPERATIONS(open_function, poll_function) {	\
	.open = open_function,					\
	.read = read_items,					\
	.llseek = no_seek_end_llseek,				\
	.poll = poll_function,					\
	.release = release_reader,				\
}

const struct file_operations event_hist_fops = READER_OPERATIONS(open_text, poll_hits);
const struct file_operations event_hist_json_fops = READER_OPERATIONS(open_json, poll_hits);
const struct file_operations event_hist_drain_fops = READER_OPERATIONS(open_drain, poll_hits);
const struct file_operations event_hist_waiting_fops = READER_OPERATIONS(open_waiting, NULL);

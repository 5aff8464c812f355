// SPDX-License-Identifier: GPL-2.0
/* Connects the control files of the standalone glue to the operations of the VFS. */
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/security.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "../standalone/log.h"
#include "../standalone/site.h"
#include "file_ops.h"
#include "mirror.h"

/* The lock of commands. It comes after the locks of our inodes, and before event_mutex. */
static DEFINE_MUTEX(commands);
static char path_buffer[PATH_MAX];

static DECLARE_WAIT_QUEUE_HEAD(pollers);

void hist_commands_lock(void)
{
	mutex_lock(&commands);
}

void hist_commands_unlock(void)
{
	hist_tidy();
	hist_mirrors_tidy();
	mutex_unlock(&commands);
}

/* The result lies in a buffer that the lock of commands covers. */
static const char *path_of(const struct dentry *dentry)
{
	lockdep_assert_held(&commands);
	return dentry_path_raw(dentry, path_buffer, sizeof(path_buffer));
}

/**
 * hist_dentry_place - find what a name in the file system stands for at the moment
 * @dentry: the name
 * @place: the result, which lasts while the caller holds the lock of commands
 *
 * Return: 0 or a negative errno.
 */
int hist_dentry_place(const struct dentry *dentry, struct hist_where *place)
{
	const char *path = path_of(dentry);

	return PTR_ERR_OR_ZERO(path) ?: hist_path_find(path, place);
}

static int find_place(const struct file *file, struct hist_where *place)
{
	int err = hist_dentry_place(file->f_path.dentry, place);

	return err == -ENOENT ? -ENODEV : err;
}

/* No inode is cached, and programs such as cp want to see the same number twice. */
unsigned long hist_inode_number(const struct inode *folder, const char *name)
{
	return full_name_hash((void *)(unsigned long)folder->i_ino, name, strlen(name)) ?: 1;
}

struct hist_site *hist_file_site(struct file *file)
{
	struct hist_where place;
	int err = find_place(file, &place);

	return err ? ERR_PTR(err) : place.site;
}

const char *hist_last_error(struct hist_site *site)
{
	return hist_log_last_refusal(site);
}

static void wake_pollers(struct irq_work *work)
{
	wake_up_all(&pollers);
}

static DEFINE_IRQ_WORK(wake_work, wake_pollers);

void hist_file_wait(struct file *file, struct poll_table_struct *table)
{
	poll_wait(file, &pollers, table);
}

/* An event may run under the scheduler's locks, where it cannot wake a task itself. */
void hist_wake_readers(void)
{
	if (wq_has_sleeper(&pollers))
		irq_work_queue(&wake_work);
}

/* No event runs any more. */
void hist_file_ops_exit(void)
{
	irq_work_sync(&wake_work);
}

/* A command may have removed the event for which a task waits. Returns @result. */
static int wake_after(int result)
{
	wake_up_all(&pollers);
	return result;
}

/* Without the first check the module would be a way around lockdown. Returns the kind of file. */
static const struct hist_file *admit(struct file *file)
{
	struct hist_where place;
	int err = security_locked_down(LOCKDOWN_TRACEFS);

	if (err)
		return ERR_PTR(err);

	guard(hist_commands)();
	err = find_place(file, &place);
	if (!err && place.file->truncate && file->f_mode & FMODE_WRITE && file->f_flags & O_TRUNC)
		err = wake_after(place.file->truncate(&place));
	return err ? ERR_PTR(err) : place.file;
}

/* A program that copies or searches every file opens hist_drain read-only, and must not drain. */
static int open_reader(struct inode *inode, struct file *file)
{
	const struct hist_file *kind = admit(file);

	if (IS_ERR(kind))
		return PTR_ERR(kind);
	if (kind->reading == HIST_DRAIN_ROWS && !(file->f_mode & FMODE_WRITE))
		return hist_reader_open(file, kind->format, HIST_READ_ROWS);
	return hist_reader_open(file, kind->format, kind->reading);
}

const struct file_operations hist_reader_fops = {
	.owner = THIS_MODULE,
	.open = open_reader,
	.read = hist_reader_read,
	.llseek = no_seek_end_llseek,
	.poll = hist_reader_poll,
	.release = hist_reader_release,
};

static int show_text(struct seq_file *m, void *unused)
{
	struct hist_where place;
	int err;

	guard(hist_commands)();
	err = find_place(m->file, &place);
	if (!err && place.file->show)
		place.file->show(m, &place);
	return err;
}

static int open_text(struct inode *inode, struct file *file)
{
	int err = single_open(file, show_text, NULL);

	/* The truncation comes last, so that an open() that fails has changed nothing. */
	if (err)
		return err;
	err = PTR_ERR_OR_ZERO(admit(file));
	if (err)
		single_release(inode, file);
	return err;
}

static int run_write(struct file *file, char *text, size_t size)
{
	struct hist_where place;
	int err;

	guard(hist_commands)();
	err = find_place(file, &place);
	if (err)
		return err;
	return place.file->write ? wake_after(place.file->write(&place, text, size)) : -EINVAL;
}

static ssize_t write_text(struct file *file, const char __user *buffer, size_t size, loff_t *offset)
{
	char *text;
	int err;

	if (!size)
		return 0;
	if (size > HIST_MAX_WRITE)
		return -E2BIG;
	text = kvzalloc(size + 1, GFP_KERNEL_ACCOUNT);
	if (!text)
		return -ENOMEM;
	err = copy_from_user(text, buffer, size) ? -EFAULT : run_write(file, text, size);
	kvfree(text);
	return err ?: size;
}

const struct file_operations hist_text_fops = {
	.owner = THIS_MODULE,
	.open = open_text,
	.read = seq_read,
	.write = write_text,
	.llseek = seq_lseek,
	.release = single_release,
};

/* @next is the position of the entry that comes next. */
struct listing {
	struct dir_context *context;
	const struct inode *folder;
	loff_t next;
};

static bool list_entry_out(void *data, const char *name, const struct hist_file *file)
{
	struct listing *listing = data;

	if (listing->next++ < listing->context->pos)
		return true;
	if (!dir_emit(listing->context, name, strlen(name),
		      hist_inode_number(listing->folder, name), file ? DT_REG : DT_DIR))
		return false;
	listing->context->pos++;
	return true;
}

static int list_folder(struct file *file, struct dir_context *context)
{
	/* The first two entries are "." and "..". */
	struct listing listing = { context, file_inode(file), 2 };
	const char *path;

	if (!dir_emit_dots(file, context))
		return 0;

	guard(hist_commands)();
	path = path_of(file->f_path.dentry);
	return PTR_ERR_OR_ZERO(path) ?: hist_folder_list(path, list_entry_out, &listing);
}

const struct file_operations hist_folder_fops = {
	.owner = THIS_MODULE,
	.read = generic_read_dir,
	.iterate_shared = list_folder,
	.llseek = generic_file_llseek,
};

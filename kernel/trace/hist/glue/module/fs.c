// SPDX-License-Identifier: GPL-2.0
/*
 * Registers the file system, and makes its inodes. All mounts share one superblock, and a mount
 * keeps the module loaded. What users set up does not depend on a mount.
 */
#include <linux/fs_context.h>
#include <linux/kobject.h>
#include <linux/module.h>

#include "file_ops.h"
#include "fs.h"

#define FS_NAME		"synthtrace"
#define FS_MAGIC	0x73796e74

static struct dentry *look_up(struct inode *folder, struct dentry *dentry, unsigned int flags);

static const struct inode_operations folder_operations = {
	.lookup = look_up,
};

/* @file is NULL for a folder. Everything belongs to root, and others may not even enter. */
static struct inode *make_inode(struct super_block *sb, unsigned long number,
				const struct hist_file *file)
{
	struct inode *inode = new_inode(sb);

	if (!inode)
		return NULL;
	inode->i_ino = number;
	if (file) {
		bool is_writable = file->write || file->reading == HIST_DRAIN_ROWS;

		inode->i_mode = S_IFREG | (is_writable ? 0600 : 0400);
		inode->i_fop = file->format ? &hist_reader_fops : &hist_text_fops;
	} else {
		inode->i_mode = S_IFDIR | 0700;
		inode->i_op = &folder_operations;
		inode->i_fop = &hist_folder_fops;
	}
	return inode;
}

/* Events and instances come and go without our knowledge, so no answer is cached. */
static struct dentry *look_up(struct inode *folder, struct dentry *dentry, unsigned int flags)
{
	struct hist_where place;
	struct dentry *result;
	struct inode *inode;
	int err;

	if (dentry->d_name.len > NAME_MAX)
		return ERR_PTR(-ENAMETOOLONG);
	hist_commands_lock();
	err = hist_dentry_place(dentry, &place);
	hist_commands_unlock();
	if (err)
		return ERR_PTR(err);
	inode = make_inode(folder->i_sb, hist_inode_number(folder, dentry->d_name.name),
			   place.file);
	if (!inode)
		return ERR_PTR(-ENOMEM);
	result = d_splice_alias(inode, dentry);
	if (!result)
		d_mark_dontcache(inode);
	return result;
}

static int fill_super(struct super_block *sb, struct fs_context *context)
{
	static const struct super_operations operations = { .statfs = simple_statfs };

	sb->s_magic = FS_MAGIC;
	sb->s_blocksize = PAGE_SIZE;
	sb->s_blocksize_bits = PAGE_SHIFT;
	sb->s_op = &operations;
	sb->s_root = d_make_root(make_inode(sb, 1, NULL));
	return sb->s_root ? 0 : -ENOMEM;
}

static int get_tree(struct fs_context *context)
{
	return get_tree_single(context, fill_super);
}

static int init_context(struct fs_context *context)
{
	static const struct fs_context_operations operations = { .get_tree = get_tree };

	context->ops = &operations;
	return 0;
}

static struct file_system_type fs_type = {
	.owner = THIS_MODULE,
	.name = FS_NAME,
	.init_fs_context = init_context,
	.kill_sb = kill_anon_super,
};

int hist_fs_init(void)
{
	int err = sysfs_create_mount_point(kernel_kobj, FS_NAME);

	if (err)
		return err;
	err = register_filesystem(&fs_type);
	if (err)
		sysfs_remove_mount_point(kernel_kobj, FS_NAME);
	return err;
}

void hist_fs_exit(void)
{
	unregister_filesystem(&fs_type);
	sysfs_remove_mount_point(kernel_kobj, FS_NAME);
	hist_commands_lock();
	hist_remove_everything();
	hist_commands_unlock();
	hist_file_ops_exit();
}

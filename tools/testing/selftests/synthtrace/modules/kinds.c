// SPDX-License-Identifier: GPL-2.0
/*
 * An event with every kind of field that a filter can test. A write of a string, with its NUL,
 * to /sys/kernel/debug/kinds fires the same series of them each time. The field "user" points
 * into that string.
 */
#include <linux/debugfs.h>
#include <linux/module.h>

#define CREATE_TRACE_POINTS
#include "kinds.h"

#define EVENTS 48

static const u64 numbers[] = {
	0, 1, 2, 3, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, S32_MAX, 1U << 31, U32_MAX,
	1ULL << 32, (1ULL << 32) + 1, S64_MAX, S64_MIN, -129, -128, -2, -1, 6,
};

static const char *const strings[] = {
	"", "a", "b", "ab", "ba", "aab", "abab", "a*", "1a", "1*", "!a", "[a", "a]", "a-b", "a\\",
	"aaaaaaaab", "aaaaaaaaaaaaaaaaab",
};

static struct dentry *file;

static ssize_t fire(struct file *unused, const char __user *text, size_t size, loff_t *position)
{
	for (unsigned int i = 0; i < EVENTS; i++)
		trace_kinds(BIT_ULL(i), numbers[i % ARRAY_SIZE(numbers)],
			    strings[i % ARRAY_SIZE(strings)], i % 7 ? text + i % size : NULL,
			    (unsigned long)schedule - 32 + i * 8);
	return size;
}

static const struct file_operations fire_ops = { .owner = THIS_MODULE, .write = fire };

static int __init kinds_init(void)
{
	file = debugfs_create_file(KBUILD_MODNAME, 0200, NULL, NULL, &fire_ops);
	return 0;
}
module_init(kinds_init);

static void __exit kinds_exit(void)
{
	debugfs_remove(file);
}
module_exit(kinds_exit);

MODULE_DESCRIPTION("Fires trace events that have every kind of field");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0
/*
 * The check that synthtrace.ko makes when it is loaded, but built to expect a larger member in
 * the kernel's list of fields. To it, the running kernel is one whose structures differ.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/uaccess.h>

#include "fields.h"

#define filter_type filter_type[2]
#include "fields.c"

module_init(hist_check_field_layout);

MODULE_DESCRIPTION("Must refuse to load");
MODULE_LICENSE("GPL");

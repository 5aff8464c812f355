// SPDX-License-Identifier: GPL-2.0
/* The names that the writer and the reader of JSON share. */
#include <stddef.h>

#include "result/schema.h"

const char *const json_flag_names[] = {
	"hex", "log2", "ns", "us", "bytes", "execname", "sym", "sym-offset", "syscall",
	"change", NULL
};

// SPDX-License-Identifier: GPL-2.0
/* Finds the functions that expressions can call in the kernel. */
#include <linux/string.h>

#include "../../core/env.h"
#include "functions.h"

static const struct hist_function *const arrays[] = {
	hist_task_functions,
	hist_wait_functions,
	NULL,
};

const struct hist_function *hist_function_find(const char *name)
{
	for (const struct hist_function *const *array = arrays; *array; array++) {
		for (const struct hist_function *function = *array; function->name; function++) {
			if (!strcmp(function->name, name))
				return function;
		}
	}
	return NULL;
}

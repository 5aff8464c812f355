// SPDX-License-Identifier: GPL-2.0
/* The functions that the module's triggers can call. */
#include "../../core/env.h"

const struct hist_function *hist_function_find(const char *name)
{
	return NULL;
}

// SPDX-License-Identifier: GPL-2.0
/* Finds the functions that expressions can call in the kernel. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <net/ipv6.h>

#include "../../core/env.h"
#include "functions.h"

static void call_ip(void *state, const u64 *args, u64 *result)
{
	struct in6_addr address;

	memcpy(&address, args, sizeof(address));
	memset(result, 0, HIST_IP_SIZE);
	if (ipv6_addr_v4mapped(&address))
		snprintf((char *)result, HIST_IP_SIZE, "%pI4", &address.s6_addr32[3]);
	else
		snprintf((char *)result, HIST_IP_SIZE, "%pI6c", &address);
}

static const struct hist_function network_functions[] = {
	{ "ip", 2, HIST_TYPE_IP, .call = call_ip },
	{}
};

static const struct hist_function *const arrays[] = {
	network_functions,
	hist_stack_functions,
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

// SPDX-License-Identifier: GPL-2.0
/* Adds and removes arrays of probes. */
#include <linux/string.h>

#include "../../core/env.h"
#include "follow.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void compare_name(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

/**
 * hist_tracepoint - find a tracepoint that is built into the kernel
 * @name: its name
 *
 * Return: the tracepoint, or NULL.
 */
struct tracepoint *hist_tracepoint(const char *name)
{
	struct search search = { name };

	for_each_kernel_tracepoint(compare_name, &search);
	return search.found;
}

static void remove_before(const struct hist_follower *first, const struct hist_follower *end,
			  void *data)
{
	while (end != first) {
		end--;
		tracepoint_probe_unregister(hist_tracepoint(end->tracepoint), end->probe, data);
	}
	hist_sync();
}

/**
 * hist_follow - add probes in the order given, all of them or none
 * @followers: the probes
 * @data: their first argument
 *
 * Return: 0, -ENOMEM, or -EOPNOTSUPP if this kernel lacks one of the tracepoints.
 */
int hist_follow(const struct hist_follower *followers, void *data)
{
	for (const struct hist_follower *next = followers; next->tracepoint; next++) {
		struct tracepoint *tracepoint = hist_tracepoint(next->tracepoint);
		int err = -EOPNOTSUPP;

		if (tracepoint)
			err = tracepoint_probe_register_prio(tracepoint, next->probe, data,
							     next->priority);
		if (err) {
			remove_before(followers, next, data);
			return err;
		}
	}
	return 0;
}

/**
 * hist_unfollow - remove probes in the opposite order, and wait until none of them runs
 * @followers: as for hist_follow()
 * @data: likewise
 */
void hist_unfollow(const struct hist_follower *followers, void *data)
{
	const struct hist_follower *end = followers;

	while (end->tracepoint)
		end++;
	remove_before(followers, end, data);
}

// SPDX-License-Identifier: GPL-2.0
/* Adds and removes sets of kprobes. */
#include "kprobes.h"

/**
 * hist_kprobes_add - register kprobes in the order given, all of them or none
 * @set: is empty, and gets copies of them. A kprobe that has been used cannot be registered again.
 * @wanted: their functions and handlers
 * @count: the number of @wanted, at most %HIST_MAX_KPROBES
 *
 * Return: 0 or a negative errno.
 */
int hist_kprobes_add(struct hist_kprobes *set, const struct kprobe *wanted, unsigned int count)
{
	for (; set->count < count; set->count++) {
		int err;

		set->probes[set->count] = wanted[set->count];
		err = register_kprobe(&set->probes[set->count]);
		if (err) {
			hist_kprobes_remove(set);
			return err;
		}
	}
	return 0;
}

/**
 * hist_kprobes_remove - unregister a set of kprobes, and wait until no handler runs
 * @set: the set, which is left empty
 */
void hist_kprobes_remove(struct hist_kprobes *set)
{
	struct kprobe *probes[HIST_MAX_KPROBES];

	for (unsigned int i = 0; i < set->count; i++)
		probes[i] = &set->probes[set->count - 1 - i];
	unregister_kprobes(probes, set->count);
	set->count = 0;
}

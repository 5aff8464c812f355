// SPDX-License-Identifier: GPL-2.0
/* The life of a spec. */
#include <linux/slab.h>
#include <linux/string.h>

#include "spec.h"

/**
 * hist_spec_create - make an empty spec
 *
 * Return: the spec with one reference, or NULL.
 */
struct hist_spec *hist_spec_create(void)
{
	struct hist_spec *spec = kzalloc(sizeof(*spec), GFP_KERNEL);

	if (spec)
		refcount_set(&spec->refs, 1);
	return spec;
}

/**
 * hist_spec_put - drop a reference
 * @spec: is freed with the last
 */
void hist_spec_put(struct hist_spec *spec)
{
	if (!refcount_dec_and_test(&spec->refs))
		return;
	hist_pool_free(&spec->pool);
	kfree(spec);
}

/**
 * hist_spec_find_var - look up a variable
 * @spec: need only be parsed
 * @name: without a '$'
 *
 * Return: its index, or -1.
 */
int hist_spec_find_var(const struct hist_spec *spec, const char *name)
{
	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		if (!strcmp(spec->syntax.vars[i].name, name))
			return i;
	}
	return -1;
}

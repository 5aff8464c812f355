// SPDX-License-Identifier: GPL-2.0
/* Made-up functions for expressions to call */
#include <assert.h>

#include "world.h"

unsigned long world_calls;

/* The state is on the engine's heap, so that a missing put() shows as a leak. */
static void *get_factor(struct hist_instance *instance)
{
	u64 *factor = kzalloc(sizeof(*factor), GFP_KERNEL);

	assert(instance == hist_site_instance(start));
	if (!factor)
		return ERR_PTR(-ENOMEM);
	*factor = 2;
	return factor;
}

static void put_factor(void *state)
{
	kfree(state);
}

static void *get_nothing(struct hist_instance *instance)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static void seven(void *state, const u64 *args, u64 *result)
{
	*result = 7;
}

static void twice(void *state, const u64 *args, u64 *result)
{
	__atomic_add_fetch(&world_calls, 1, __ATOMIC_RELAXED);
	*result = *(u64 *)state * args[0];
}

static bool twice_holds(const void *state, u64 argument)
{
	return *(const u64 *)state * argument != 0;
}

static void digits(void *state, const u64 *args, u64 *result)
{
	*result = 100 * args[0] + 10 * args[1] + args[2];
}

static void name(void *state, const u64 *args, u64 *result)
{
	memset(result, 0, HIST_COMM_SIZE);
	snprintf((char *)result, HIST_COMM_SIZE, "task %llu", args[0]);
}

static const struct hist_function functions[] = {
	{ "seven", 0, HIST_TYPE_U64, .call = seven },
	{ "twice", 1, HIST_TYPE_S64, get_factor, put_factor, twice, twice_holds },
	{ "digits", 3, HIST_TYPE_U64, .call = digits },
	{ "name", 1, HIST_TYPE_COMM, .call = name },
	{ "absent", 0, HIST_TYPE_U64, get_nothing },
};

const struct hist_function *hist_function_find(const char *wanted)
{
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		if (!strcmp(functions[i].name, wanted))
			return &functions[i];
	}
	return NULL;
}

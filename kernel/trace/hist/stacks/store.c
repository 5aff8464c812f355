// SPDX-License-Identifier: GPL-2.0
/* Makes the store of an instance when it is first needed, and drains it. */
#include <linux/err.h>
#include <linux/minmax.h>
#include <linux/random.h>

#include "../base/memory.h"
#include "../core/env.h"
#include "store.h"

/* A table begins with this much for each CPU, within the two bounds, and may grow to the most. */
#define BYTES_PER_CPU		SZ_256K
#define LEAST_FIRST_BYTES	SZ_2M
#define MOST_FIRST_BYTES	(4 * SZ_4M)
#define MOST_BYTES		(4 * SZ_64M)

static LIST_HEAD(stores);

/* Returns NULL if nothing in @instance uses stack ids. */
struct hist_stacks *hist_stacks_find(const struct hist_instance *instance)
{
	struct hist_stacks *stacks;

	list_for_each_entry(stacks, &stores, node) {
		if (stacks->instance == instance)
			return stacks;
	}
	return NULL;
}

static struct hist_stacks *create(const struct hist_instance *instance)
{
	size_t bytes = clamp_t(size_t, (size_t)hist_nr_cpus() * BYTES_PER_CPU, LEAST_FIRST_BYTES,
			       MOST_FIRST_BYTES);
	struct hist_stacks *stacks = kzalloc(sizeof(*stacks), GFP_KERNEL);

	if (!stacks)
		return NULL;
	stacks->table = hist_stack_table_create(roundup_pow_of_two(bytes));
	if (!stacks->table) {
		kfree(stacks);
		return NULL;
	}
	stacks->seed = get_random_u64() | 1;
	stacks->instance = instance;
	list_add(&stacks->node, &stores);
	return stacks;
}

/* Returns the store, or an ERR_PTR(). */
struct hist_stacks *hist_stacks_get(const struct hist_instance *instance)
{
	struct hist_stacks *stacks = hist_stacks_find(instance) ?: create(instance);

	if (!stacks)
		return ERR_PTR(-ENOMEM);
	stacks->users++;
	return stacks;
}

/* No event may be adding a stack on behalf of this user. */
void hist_stacks_put(struct hist_stacks *stacks)
{
	if (--stacks->users)
		return;
	list_del(&stacks->node);
	hist_free(stacks->old);
	hist_free(stacks->table);
	kfree(stacks);
}

/* A table that has filled slowly is full of old stacks, and need not be followed by a larger. */
static size_t next_size(const struct hist_stacks *stacks)
{
	const struct hist_stack_table *table = stacks->table;
	size_t bytes = table->bytes;

	if (atomic64_read(&table->refused))
		bytes *= 4;
	else if (atomic_read(&table->used) - stacks->was_used > table->room / 4)
		bytes *= 2;
	return min_t(size_t, bytes, MOST_BYTES);
}

/* Without the memory for a new table the old one stays, so a drain cannot fail. */
static void make_room(struct hist_stacks *stacks)
{
	struct hist_stack_table *full = stacks->table;
	struct hist_stack_table *empty = hist_stack_table_create(next_size(stacks)) ?:
					 hist_stack_table_create(full->bytes);

	if (!empty)
		return;
	/* Pairs with the load in hist_stacks_add(). */
	smp_store_release(&stacks->table, empty);
	hist_sync();
	stacks->refused += atomic64_read(&full->refused);
	stacks->old = full;
}

static void drain(struct hist_stacks *stacks)
{
	struct hist_stack_table *table = stacks->table;

	hist_free(stacks->old);
	stacks->old = NULL;
	if (atomic_read(&table->used) > table->room / 2)
		make_room(stacks);
	stacks->was_used = atomic_read(&stacks->table->used);
	for (u32 place = 0; place <= table->mask; place++) {
		struct hist_stack_entry *entry = hist_stack_table_at(table, place);

		if (!entry)
			continue;
		entry->drained = READ_ONCE(entry->first);
		if (entry->drained)
			WRITE_ONCE(entry->first, 0);
		cond_resched();
	}
}

bool hist_stacks_are_started(const struct hist_instance *instance)
{
	const struct hist_stacks *stacks = hist_stacks_find(instance);

	return stacks && stacks->is_started;
}

static int start(const struct hist_instance *instance)
{
	struct hist_stacks *stacks;

	if (hist_stacks_are_started(instance))
		return -EBUSY;
	stacks = hist_stacks_get(instance);
	if (IS_ERR(stacks))
		return PTR_ERR(stacks);
	stacks->is_started = true;
	return 0;
}

void hist_stacks_stop(const struct hist_instance *instance)
{
	struct hist_stacks *stacks = hist_stacks_find(instance);

	if (!stacks || !stacks->is_started)
		return;
	stacks->is_started = false;
	hist_stacks_put(stacks);
}

/**
 * hist_stacks_command - carry out a write to the file hist_stacks
 * @instance: that of the file
 * @text: the command, without blanks around it
 *
 * Return: 0; -EINVAL if it is not as HIST_STACKS_USAGE says; -EBUSY for a second start; -ENOENT
 * for a drain without a start; or -ENOMEM.
 */
int hist_stacks_command(const struct hist_instance *instance, const char *text)
{
	if (!strcmp(text, "start"))
		return start(instance);
	if (!strcmp(text, "stop"))
		hist_stacks_stop(instance);
	else if (strcmp(text, "drain"))
		return -EINVAL;
	else if (hist_stacks_are_started(instance))
		drain(hist_stacks_find(instance));
	else
		return -ENOENT;
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/* Works out the id of a stack, and adds the stack to a table. */
#include <linux/bitops.h>
#include <linux/minmax.h>

#include "../base/memory.h"
#include "table.h"

/* No entry takes fewer words than this, so the index is never more than half full. */
#define LEAST_WORDS	8
#define BYTES_PER_PLACE	(LEAST_WORDS * sizeof(u64) / 2)

/* Returns NULL if there is no memory. hist_free() frees the table. */
struct hist_stack_table *hist_stack_table_create(size_t bytes)
{
	struct hist_stack_table *table = hist_memory_fits_table(bytes) ? hist_alloc(bytes) : NULL;
	size_t places = bytes / BYTES_PER_PLACE;

	if (!table)
		return NULL;
	table->bytes = bytes;
	table->mask = places - 1;
	table->room = (bytes - sizeof(*table) - places * sizeof(u32)) / sizeof(u64);
	table->index = (u32 *)(table->arena + table->room);
	return table;
}

static __always_inline u64 mix(u64 hash, u64 word, u64 seed)
{
	return rol64((hash ^ word) * seed, 32);
}

static u64 id_of(const struct hist_stack *stack, unsigned int nr_kernel, u64 seed)
{
	u64 hash = mix(seed, nr_kernel, seed);

	for (unsigned int i = 1; i <= nr_kernel; i++)
		hash = mix(hash, stack->kernel[i], seed);
	if (stack->nr_user)
		hash = mix(mix(hash, stack->pid, seed), stack->image, seed);
	for (unsigned int i = 0; i < stack->nr_user; i++)
		hash = mix(hash, stack->user[i], seed);
	return max_t(u64, mix(hash, 0, seed), HIST_LOST_STACK + 1);
}

/* Returns what the index is to hold for the new entry, or 0 if there is no room. */
static noinline u32 make_entry(struct hist_stack_table *table, const struct hist_stack *stack,
			       unsigned int nr_kernel, u64 id)
{
	struct hist_stack_entry *entry;
	u32 words = max_t(u32, sizeof(*entry) / sizeof(u64) + nr_kernel + stack->nr_user,
			  LEAST_WORDS);
	int at = atomic_read(&table->used);

	do {
		if (at + words > table->room) {
			atomic64_inc(&table->refused);
			return 0;
		}
	} while (!atomic_try_cmpxchg(&table->used, &at, at + words));

	entry = (struct hist_stack_entry *)(table->arena + at);
	*entry = (struct hist_stack_entry){
		id, stack->time ?: 1, stack->time, 0, stack->pid, nr_kernel, stack->nr_user,
	};
	for (unsigned int i = 0; i < nr_kernel; i++)
		entry->words[i] = stack->kernel[1 + i];
	for (unsigned int i = 0; i < stack->nr_user; i++)
		entry->words[nr_kernel + i] = stack->user[i];
	return at + 1;
}

static void note_use(struct hist_stack_entry *entry, u64 time)
{
	if (!READ_ONCE(entry->first))
		WRITE_ONCE(entry->first, time);
	if (time > READ_ONCE(entry->last) + HIST_STACK_GRAIN_NS)
		WRITE_ONCE(entry->last, time);
}

/**
 * hist_stack_table_add - make sure that a table has a stack, if it has the room
 * @table: the table
 * @seed: an odd number, which chooses the hash function
 * @stack: the stack
 *
 * Context: any.
 * Return: the id of the stack, even if there was no room for it.
 */
u64 hist_stack_table_add(struct hist_stack_table *table, u64 seed, const struct hist_stack *stack)
{
	unsigned int nr_kernel = stack->kernel ? stack->kernel[0] : 0;
	u32 made = 0;
	u64 id;

	if (!nr_kernel && !stack->nr_user)
		return HIST_NO_STACK;
	id = id_of(stack, nr_kernel, seed);
	for (u32 place = id & table->mask;; place = (place + 1) & table->mask) {
		struct hist_stack_entry *entry = hist_stack_table_at(table, place);

		if (unlikely(!entry)) {
			made = made ?: make_entry(table, stack, nr_kernel, id);
			if (!made || !cmpxchg(&table->index[place], 0, made))
				return id;
			entry = hist_stack_table_at(table, place);
		}
		if (entry->id != id)
			continue;
		if (stack->nr_user)
			note_use(entry, stack->time);
		return id;
	}
}

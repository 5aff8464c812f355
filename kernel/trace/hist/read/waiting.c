// SPDX-License-Identifier: GPL-2.0
/* The file hist_waiting: for each trigger, a line of JSON with the starts that no end has read. */
#include <linux/errno.h>
#include <linux/preempt.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "../base/divide.h"
#include "../base/memory.h"
#include "../core/env.h"
#include "json_parts.h"

static u64 *start_at(const struct hist_copy *copy, u32 index)
{
	const struct hist_layout *layout = &copy->spec->layout;

	return copy->memory + (size_t)index * (layout->shape.words + layout->payload_words);
}

static int copy_starts(struct hist_copy *copy, const struct hist_store *store)
{
	const struct hist_layout *layout = &copy->spec->layout;
	size_t start_bytes = (layout->shape.words + layout->payload_words) * sizeof(u64);
	u64 *packed = hist_pool_alloc(&copy->pool, layout->shape.words * sizeof(u64));
	u32 room, found = hist_store_waiting(store);

	/* More starts may come while this runs, but the store's size bounds the retries. */
	do {
		room = found + found / 8 + 16;
		hist_free(copy->memory);
		copy->memory = hist_alloc((u64)room * start_bytes);
		if (!copy->memory || !packed)
			return -ENOMEM;
		found = hist_store_collect(store, copy->memory, room);
	} while (found > room);

	for (; copy->entries < found; copy->entries++) {
		memcpy(packed, start_at(copy, copy->entries), layout->shape.words * sizeof(u64));
		hist_key_flatten(&layout->shape, start_at(copy, copy->entries), packed);
		cond_resched();
	}
	return 0;
}

/* A trigger that reads no time still names a clock. Stock does not check that name. */
static u64 read_clock(const struct hist *hist)
{
	bool in_ns;
	hist_clock_t clock = hist->clock ?: hist_clock_find(hist->spec->syntax.clock, &in_ns);
	u64 now;

	if (!clock)
		return 0;
	preempt_disable();
	now = clock();
	preempt_enable();
	return hist->spec->usecs ? hist_to_usecs(now) : now;
}

/**
 * hist_copy_starts - copy the starts of a trigger that no end has read, and change none
 * @trigger: the trigger
 *
 * Return: the copy, or NULL.
 */
struct hist_copy *hist_copy_starts(const struct hist_trigger *trigger)
{
	struct hist_copy *copy = hist_copy_create(trigger);
	const struct hist *hist = trigger->program.hist;

	if (!copy)
		return NULL;
	if (copy->pool.failed || (hist->readers && copy_starts(copy, hist->store))) {
		hist_copy_free(copy);
		return NULL;
	}
	copy->now = read_clock(hist);
	return copy;
}

static void prepare(struct hist_copy *copy)
{
	hist_json_find_names(&copy->names, copy->spec);
}

static void put_head(struct seq_file *m, const struct hist_copy *copy)
{
	hist_json_begin(m, copy);
	seq_printf(m, ", \"now\": %llu, \"starts\": [", copy->now);
}

static void put_start(struct seq_file *m, const struct hist_copy *copy, u32 index)
{
	const struct hist_spec *spec = copy->spec;
	const u64 *key = start_at(copy, index), *payload = key + spec->layout.shape.words;

	seq_puts(m, index ? ", {" : "{");
	hist_json_key(m, copy, key, false);
	seq_puts(m, ", \"vars\": {");
	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		hist_json_member(m, !i, (struct hist_json_name){ spec->vars[i].name }, "");
		hist_json_data(m, spec->vars[i].term, payload + spec->layout.var_at[i]);
	}
	seq_puts(m, "}}");
}

static void put_foot(struct seq_file *m, const struct hist_copy *copy)
{
	seq_puts(m, "]}\n");
}

const struct hist_format hist_waiting = { "", prepare, put_head, put_start, put_foot };

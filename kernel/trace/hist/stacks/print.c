// SPDX-License-Identifier: GPL-2.0
/* Prints the file hist_stacks: a line of JSON about the store, and one for each stack. */
#include <linux/kallsyms.h>
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/string_choices.h>

#include "../read/json_string.h"
#include "store.h"
#include "user_walk.h"

static noinline_for_stack void print_kernel(struct seq_file *m,
					    const struct hist_stack_entry *entry)
{
	char symbol[KSYM_SYMBOL_LEN];

	seq_printf(m, ", \"kernel\": {\"is_cut\": %s, \"frames\": [",
		   str_true_false(entry->nr_kernel > HIST_DEEP_FRAMES));
	for (unsigned int i = 0; i < min_t(unsigned int, entry->nr_kernel, HIST_DEEP_FRAMES); i++) {
		snprintf(symbol, sizeof(symbol), "%pS", (void *)(unsigned long)entry->words[i]);
		seq_puts(m, i ? ", \"" : "\"");
		hist_json_escape(m, symbol);
		seq_putc(m, '"');
	}
	seq_puts(m, "]}");
}

/* Prints the words of one kind as a list. */
static void print_words(struct seq_file *m, const char *name, const struct hist_stack_entry *entry,
			enum hist_word_kind kind)
{
	const u64 *words = entry->words + entry->nr_kernel;
	const char *between = "";

	seq_printf(m, ", \"%s\": [", name);
	for (unsigned int i = 0; i < entry->nr_user; i++) {
		u64 value = hist_word_value(words[i]);

		if (hist_word_kind(words[i]) != kind)
			continue;
		if (kind == HIST_WORD_RETURN)
			seq_printf(m, "%s[%u, %llu]", between, hist_return_slot(words[i]), value);
		else if (kind == HIST_WORD_POINTER)
			seq_printf(m, "%s[%d, %u]", between, hist_pointer_slot(words[i]),
				   hist_pointer_record(words[i]));
		else
			seq_put_decimal_ull(m, between, value);
		between = ", ";
	}
	seq_putc(m, ']');
}

static void print_user(struct seq_file *m, const struct hist_stack_entry *entry, u64 first)
{
	const u64 *words = entry->words + entry->nr_kernel;
	bool is_cut = false;

	for (unsigned int i = 0; i < entry->nr_user; i++)
		is_cut |= hist_word_kind(words[i]) == HIST_WORD_CUT;
	seq_printf(m, ", \"user\": {\"pid\": %u, \"from\": %llu, \"until\": %llu, \"is_cut\": %s",
		   entry->pid, first, max(first, READ_ONCE(entry->last) + HIST_STACK_GRAIN_NS),
		   str_true_false(is_cut));
	print_words(m, "frames", entry, HIST_WORD_FRAME);
	print_words(m, "returns", entry, HIST_WORD_RETURN);
	print_words(m, "pointers", entry, HIST_WORD_POINTER);
	print_words(m, "link", entry, HIST_WORD_LINK);
	seq_putc(m, '}');
}

static void print_entry(struct seq_file *m, const struct hist_stack_entry *entry, u64 first)
{
	seq_put_decimal_ull(m, "{\"id\": ", entry->id);
	if (entry->nr_kernel)
		print_kernel(m, entry);
	if (entry->nr_user)
		print_user(m, entry, first);
	seq_puts(m, "}\n");
}

/**
 * hist_stacks_show - print the file hist_stacks
 * @m: where to
 * @instance: that of the file
 *
 * Between "start" and "stop" it has the stacks of the last drain, and otherwise all.
 */
void hist_stacks_show(struct seq_file *m, const struct hist_instance *instance)
{
	const struct hist_stacks *stacks = hist_stacks_find(instance);
	struct hist_stack_table *table;

	if (!stacks)
		return;
	seq_printf(m, "{\"bytes\": %zu, \"refused\": %llu}\n", stacks->table->bytes,
		   stacks->refused + (u64)atomic64_read(&stacks->table->refused));
	table = stacks->is_started && stacks->old ? stacks->old : stacks->table;
	for (u32 place = 0; place <= table->mask; place++) {
		const struct hist_stack_entry *entry = hist_stack_table_at(table, place);

		if (!entry || (stacks->is_started && !entry->drained))
			continue;
		print_entry(m, entry, entry->drained ?: READ_ONCE(entry->first));
		cond_resched();
	}
}

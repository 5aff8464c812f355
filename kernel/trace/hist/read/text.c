// SPDX-License-Identifier: GPL-2.0
/* The hist file. Programs scrape it, so each space in it is stock's. */
#include <linux/seq_file.h>
#include <linux/string.h>

#include "../core/env.h"
#include "copy.h"

#define WHOLE		10000
#define BAR_WIDTH	20

/**
 * hist_print_trigger - print a line of the trigger file
 * @m: where to
 * @spec: the histogram
 * @filter: of the trigger, or NULL
 * @paused: the trigger is
 */
void hist_print_trigger(struct seq_file *m, const struct hist_spec *spec, const char *filter,
			bool paused)
{
	seq_printf(m, "%s%s%s [%s]\n", spec->text, filter ? " if " : "", filter ?: "",
		   paused ? "paused" : "active");
}

static void print_number(struct seq_file *m, int width, u64 number, const struct hist_term *term)
{
	seq_printf(m, term->type.is_signed ? "%*lld" : "%*llu", width, number);
}

static void print_frames(struct seq_file *m, const u64 *words, bool in_lines)
{
	const unsigned long *stack = (const unsigned long *)words;

	for (unsigned long i = 1; i <= stack[0]; i++) {
		seq_puts(m, in_lines ? "         " : i > 1 ? ";" : "");
		if (stack[i] == HIST_CUT_FRAME)
			seq_puts(m, HIST_CUT_NAME);
		else
			seq_printf(m, "%pS", (void *)stack[i]);
		seq_puts(m, in_lines ? "\n" : "");
	}
}

static void print_plain(struct seq_file *m, const struct hist_term *key, const u64 *words)
{
	if (key->type.class == HIST_STRING)
		seq_printf(m, "%-50s", (const char *)words);
	else
		print_number(m, 10, *words, key);
}

static void print_part(struct seq_file *m, const struct hist_spec *spec, const u64 *row,
		       unsigned int index)
{
	const u64 *words = row + spec->layout.key_at[index];
	const struct hist_term *key = spec->keys[index];
	void *address = (void *)(unsigned long)*words;

	if (key->type.class == HIST_STACK) {
		seq_printf(m, "%s%s", key->name,
			   key->kind == HIST_FIELD && hist_in_record(&key->field) ? ".stacktrace" :
										    ":\n");
		print_frames(m, words, true);
		return;
	}
	seq_printf(m, "%s: ", key->name);
	switch (key->mod) {
	case HIST_HEX:
		seq_printf(m, "%llx", *words);
		break;
	case HIST_SYM:
		seq_printf(m, "[%llx] %-45ps", *words, address);
		break;
	case HIST_SYM_OFFSET:
		seq_printf(m, "[%llx] %-55pS", *words, address);
		break;
	case HIST_EXECNAME:
		seq_printf(m, "%-16s[%10llu]", hist_row_label(spec, row, *words), *words);
		break;
	case HIST_SYSCALL:
		seq_printf(m, "%-30s[", hist_syscall_name(*words));
		print_number(m, 3, *words, key);
		seq_putc(m, ']');
		break;
	case HIST_LOG2:
		seq_printf(m, "~ 2^%-2llu", *words);
		break;
	case HIST_LOGLIN:
	case HIST_BUCKETS:
		seq_printf(m, key->type.is_signed ? "~ %lld-%lld" : "~ %llu-%llu", *words,
			   hist_range_top(key, *words));
		break;
	default:
		print_plain(m, key, words);
	}
}

static void print_key(struct seq_file *m, const struct hist_spec *spec, const u64 *row)
{
	bool in_lines = false;

	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++) {
		seq_puts(m, i ? ", " : "{ ");
		print_part(m, spec, row, i);
		in_lines |= spec->keys[i]->type.class == HIST_STACK;
	}
	seq_puts(m, in_lines ? "}" : " }");
}

/* Gives @part in ten-thousandths of @whole, or -1 if that makes no sense. */
static int share_of(u64 part, u64 whole, bool is_signed)
{
	if (!part)
		return 0;
	if (is_signed && (s64)(part ^ whole) < 0)
		return -1;
	if (is_signed && (s64)part < 0) {
		part = -part;
		whole = -whole;
	}
	if (!whole || div64_u64(part, whole) >= INT_MAX / WHOLE)
		return -1;
	return mul_u64_u64_div_u64(part, WHOLE, whole);
}

static void print_value(struct seq_file *m, const struct hist_copy *copy, const u64 *row,
			unsigned int index)
{
	const struct hist_term *term = copy->spec->values[index];
	const struct hist_modifier *modifier = &hist_modifiers[term->mod];
	u64 value = row[copy->values_at + index];
	int share;

	seq_printf(m, "  %s", term->name);
	if (term->mod == HIST_PERCENT) {
		share = share_of(value, copy->totals[index], term->type.is_signed);
		if (share < 0)
			seq_puts(m, " (%):[ERROR]");
		else
			seq_printf(m, " (%%): %3d.%02d", share / 100, share % 100);
	} else if (term->mod == HIST_GRAPH) {
		share = max(share_of(value, copy->maxima[index], term->type.is_signed), 0);
		seq_printf(m, ": %-*.*s", BAR_WIDTH, share * BAR_WIDTH / WHOLE,
			   "####################");
	} else if (term->mod == HIST_HEX) {
		seq_printf(m, ": %10llx", value);
	} else {
		if (modifier->role == HIST_SUMMARIZES)
			seq_printf(m, ".%s", modifier->name);
		seq_puts(m, ": ");
		print_number(m, 10, value, term);
	}
}

/* @words is NULL while nothing has been saved. */
static void print_saved(struct seq_file *m, const struct hist_action *save_action, const u64 *words)
{
	for (unsigned int i = 0; i < save_action->syntax->nr_params; i++) {
		const struct hist_term *term = save_action->params[i];

		seq_printf(m, "  %s: ", save_action->syntax->params[i]->text);
		if (term->type.class == HIST_STRING)
			seq_printf(m, "%-32s", words ? (const char *)words : "(null)");
		else if (term->type.class == HIST_STACK && words)
			print_frames(m, words, false);
		else
			print_number(m, 10, words ? *words : 0, term);
		if (words)
			words += hist_term_words(term);
	}
}

/* Prints all of a row that follows its key. */
static void print_counts(struct seq_file *m, const struct hist_copy *copy, const u64 *row)
{
	const struct hist_spec *spec = copy->spec;

	if (!spec->syntax.no_hitcount)
		seq_printf(m, " hitcount: %10llu", hist_row_count(copy, row));
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		if (spec->syntax.values[i]->kind != HIST_NODE_OPERATOR &&
		    spec->values[i]->mod != HIST_DIST)
			print_value(m, copy, row, i);
	}
	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		const struct hist_action *action = &spec->actions[i];

		if (!action->subject || action == spec->snapshot_action)
			continue;
		seq_puts(m, action->syntax->handler == HIST_ONMAX ? "\n\tmax: " : "\n\tchanged: ");
		print_number(m, 10, row[spec->layout.trackers_at + i], action->subject);
		if (spec->save_action)
			print_saved(m, spec->save_action, hist_row_saved(copy, row));
	}
	seq_putc(m, '\n');
}

static void print_row(struct seq_file *m, const struct hist_copy *copy, u32 index)
{
	print_key(m, copy->spec, copy->rows[index]);
	print_counts(m, copy, copy->rows[index]);
}

static void print_head(struct seq_file *m, const struct hist_copy *copy)
{
	seq_puts(m, "# event histogram\n#\n# trigger info: ");
	hist_print_trigger(m, copy->spec, copy->filter, copy->paused);
	seq_puts(m, "#\n\n");
}

static void print_foot(struct seq_file *m, const struct hist_copy *copy)
{
	const struct hist_action *snapshot_action = copy->spec->snapshot_action;

	if (copy->other) {
		seq_puts(m, "{ (other) }");
		print_counts(m, copy, copy->other);
	}
	if (copy->peak) {
		seq_printf(m, "\nSnapshot taken (see tracing/snapshot).  Details:\n\ttriggering value { %s(%s) }: ",
			   hist_handler_names[snapshot_action->syntax->handler],
			   snapshot_action->syntax->subject);
		print_number(m, 10, copy->peak[0], snapshot_action->subject);
		seq_puts(m, "\ttriggered by event with key: ");
		print_key(m, copy->spec, copy->peak + 1);
		seq_putc(m, '\n');
	}
	seq_printf(m, "\nTotals:\n    Hits: %llu\n", copy->hits);
	seq_printf(m, "    Entries: %u\n", copy->entries);
	seq_printf(m, "    Dropped: %llu\n", copy->lost[HIST_DROPPED]);
	if (copy->lost[HIST_MISSED])
		seq_printf(m, "    Missed: %llu\n", copy->lost[HIST_MISSED]);
	if (copy->lost[HIST_NEGATIVE])
		seq_printf(m, "    Negative: %llu\n", copy->lost[HIST_NEGATIVE]);
}

const struct hist_format hist_text = { "\n\n", hist_copy_sort, print_head, print_row, print_foot };

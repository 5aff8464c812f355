// SPDX-License-Identifier: GPL-2.0
/* The hist_json and hist_drain files: one line for each histogram. */
#include <linux/kallsyms.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/string_choices.h>

#include "../core/env.h"
#include "json_string.h"
#include "copy.h"

#define FORMAT_VERSION 1

static const char *const loss_names[] = {
	[HIST_DROPPED] = "dropped",
	[HIST_UNMATCHED] = "unmatched",
	[HIST_OVERWRITTEN] = "overwritten",
	[HIST_EVICTED] = "evicted",
	[HIST_TOO_DEEP] = "too_deep",
};

static void put_string(struct seq_file *m, const char *text)
{
	seq_putc(m, '"');
	hist_json_escape(m, text);
	seq_putc(m, '"');
}

/* What a member is called, and how many before it in its object are called so */
struct name {
	const char *text;
	unsigned int namesakes;
};

/* Starts the member NAME, NAME#2 and so on, followed by .@suffix if there is one. */
static void put_name(struct seq_file *m, bool first, struct name name, const char *suffix)
{
	seq_puts(m, first ? "\"" : ", \"");
	hist_json_escape(m, name.text);
	if (name.namesakes)
		seq_printf(m, "#%u", name.namesakes + 1);
	seq_printf(m, "%s%s\": ", *suffix ? "." : "", suffix);
}

static noinline_for_stack void put_symbol(struct seq_file *m, unsigned long address,
					  bool with_offset)
{
	char symbol[KSYM_SYMBOL_LEN];

	snprintf(symbol, sizeof(symbol), with_offset ? "%pS" : "%ps", (void *)address);
	put_string(m, symbol);
}

static void put_data(struct seq_file *m, const struct hist_term *term, const u64 *words)
{
	const unsigned long *stack = (const unsigned long *)words;

	if (term->type.class == HIST_NUMBER) {
		seq_printf(m, term->type.is_signed ? "%lld" : "%llu", *words);
	} else if (term->type.class == HIST_STRING) {
		put_string(m, (const char *)words);
	} else {
		seq_putc(m, '[');
		for (unsigned long i = 1; i <= stack[0]; i++) {
			seq_puts(m, i > 1 ? ", " : "");
			put_symbol(m, stack[i], true);
		}
		seq_putc(m, ']');
	}
}

static bool has_label(const struct hist_term *key)
{
	return key->mod == HIST_SYM || key->mod == HIST_SYM_OFFSET ||
	       key->mod == HIST_EXECNAME || key->mod == HIST_SYSCALL;
}

/* Adds the member that a key's modifier asks for. */
static void put_meaning(struct seq_file *m, const struct hist_spec *spec, const u64 *row,
			const struct hist_term *key, struct name name, u64 value)
{
	if (key->mod == HIST_BUCKETS || key->mod == HIST_LOGLIN) {
		value = hist_range_top(key, value);
		put_name(m, false, name, "high");
		put_data(m, key, &value);
	} else if (key->mod == HIST_SYM || key->mod == HIST_SYM_OFFSET) {
		put_name(m, false, name, hist_modifiers[key->mod].name);
		put_symbol(m, value, key->mod == HIST_SYM_OFFSET);
	} else if (has_label(key)) {
		put_name(m, false, name, hist_modifiers[key->mod].name);
		put_string(m, key->mod == HIST_SYSCALL ? hist_syscall_name(value) :
							 hist_row_label(spec, row, value));
	}
}

static const char *without_dollar(const char *text)
{
	return text + (*text == '$');
}

/* In the text, a constant has no name. */
static const char *name_of(const struct hist_term *term)
{
	return without_dollar(*term->name ? term->name : term->text);
}

/* A key's second use of a field goes by its whole text. */
static const char *key_text(const struct hist_spec *spec, unsigned int index)
{
	const char *name = name_of(spec->keys[index]);

	for (unsigned int i = 0; i < index; i++) {
		if (!strcmp(name_of(spec->keys[i]), name))
			return without_dollar(spec->keys[index]->text);
	}
	return name;
}

static struct name key_name(const struct hist_spec *spec, unsigned int index)
{
	struct name name = { key_text(spec, index) };

	for (unsigned int i = 0; i < index; i++) {
		const struct hist_term *key = spec->keys[i];

		/* The member with a label has the whole text of its key as its name. */
		name.namesakes += !strcmp(key_text(spec, i), name.text) ||
				  (has_label(key) && !strcmp(without_dollar(key->text), name.text));
	}
	return name;
}

static void put_key(struct seq_file *m, const struct hist_spec *spec, const u64 *row)
{
	seq_puts(m, "\"key\": {");
	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++) {
		const u64 *words = row + spec->layout.key_at[i];
		struct name name = key_name(spec, i);

		put_name(m, !i, name, "");
		put_data(m, spec->keys[i], words);
		put_meaning(m, spec, row, spec->keys[i], name, *words);
	}
	seq_putc(m, '}');
}

static const char *statistic_name(const struct hist_term *value)
{
	const struct hist_modifier *modifier = &hist_modifiers[value->mod];

	return modifier->role == HIST_SUMMARIZES ? modifier->name : "";
}

static bool called_alike(const struct hist_term *a, const struct hist_term *b)
{
	return !strcmp(name_of(a), name_of(b)) && !strcmp(statistic_name(a), statistic_name(b));
}

/* As in vals=size,size.hex; but a variable may have the name of a field and another value. */
static bool repeats_value(const struct hist_spec *spec, unsigned int index)
{
	const struct hist_term *value = spec->values[index];

	for (unsigned int i = 0; i < index; i++) {
		const struct hist_term *other = spec->values[i];

		if (other->kind == value->kind && other->source == value->source &&
		    other->var == value->var && other->usecs == value->usecs &&
		    called_alike(other, value))
			return true;
	}
	return false;
}

static struct name value_name(const struct hist_spec *spec, unsigned int index)
{
	const struct hist_term *value = spec->values[index];
	struct name name = { name_of(value) };

	for (unsigned int i = 0; i < index; i++)
		name.namesakes += called_alike(spec->values[i], value) && !repeats_value(spec, i);
	return name;
}

static bool repeats_param(const struct hist_action_syntax *action, unsigned int index)
{
	for (unsigned int i = 0; i < index; i++) {
		if (!strcmp(action->params[i]->text, action->params[index]->text))
			return true;
	}
	return false;
}

/* Opens an object, for the caller to add to and close. */
static void put_tracker(struct seq_file *m, const struct hist_action *action, const u64 *value)
{
	seq_printf(m, "{\"handler\": \"%s\", \"variable\": ",
		   hist_handler_names[action->syntax->handler]);
	put_string(m, action->syntax->subject + strlen("$"));
	seq_puts(m, ", \"value\": ");
	put_data(m, action->subject, value);
}

static void put_saved(struct seq_file *m, const struct hist_action *action, const u64 *words)
{
	seq_puts(m, ", \"saved\": {");
	for (unsigned int i = 0; words && i < action->syntax->nr_params; i++) {
		if (!repeats_param(action->syntax, i)) {
			put_name(m, !i, (struct name){ action->syntax->params[i]->text }, "");
			put_data(m, action->params[i], words);
		}
		words += hist_term_words(action->params[i]);
	}
	seq_putc(m, '}');
}

static bool tracks(const struct hist_spec *spec)
{
	return spec->layout.cells_at > spec->layout.trackers_at;
}

static void put_tracked(struct seq_file *m, const struct hist_copy *copy, const u64 *row)
{
	const struct hist_spec *spec = copy->spec;
	const char *before = ", \"tracked\": [";

	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		const struct hist_action *action = &spec->actions[i];

		if (!action->subject)
			continue;
		seq_puts(m, before);
		before = ", ";
		put_tracker(m, action, row + spec->layout.trackers_at + i);
		put_saved(m, action,
			  action == spec->save_action ? hist_row_saved(copy, row) : NULL);
		seq_putc(m, '}');
	}
	seq_putc(m, ']');
}

static void put_row(struct seq_file *m, const struct hist_copy *copy, u32 index)
{
	const struct hist_spec *spec = copy->spec;
	const u64 *row = copy->rows[index];

	seq_puts(m, index ? ", {" : "{");
	put_key(m, spec, row);
	seq_printf(m, ", \"count\": %llu, \"values\": {", hist_row_count(copy, row));
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		if (repeats_value(spec, i))
			continue;
		put_name(m, !i, value_name(spec, i), statistic_name(spec->values[i]));
		put_data(m, spec->values[i], row + copy->values_at + i);
	}
	seq_putc(m, '}');
	if (tracks(spec))
		put_tracked(m, copy, row);
	seq_putc(m, '}');
}

static void put_head(struct seq_file *m, const struct hist_copy *copy)
{
	seq_printf(m, "{\"format\": %d, \"trigger\": \"", FORMAT_VERSION);
	hist_json_escape(m, copy->spec->text);
	if (copy->filter) {
		seq_puts(m, " if ");
		hist_json_escape(m, copy->filter);
	}
	seq_printf(m, "\", \"paused\": %s, \"hits\": %llu, \"entries\": %u, \"waiting\": %llu",
		   str_true_false(copy->paused), copy->hits, copy->entries,
		   copy->waiting);
	if (copy->lost[HIST_DISPLACED])
		seq_printf(m, ", \"displaced\": %llu", copy->lost[HIST_DISPLACED]);
	for (enum hist_loss loss = 0; loss < ARRAY_SIZE(loss_names); loss++)
		seq_printf(m, "%s\"%s\": %llu", loss ? ", " : ", \"lost\": {", loss_names[loss],
			   copy->lost[loss]);
	seq_puts(m, "}, \"rows\": [");
}

static void put_foot(struct seq_file *m, const struct hist_copy *copy)
{
	if (tracks(copy->spec))
		seq_puts(m, "], \"snapshots\": [");
	if (copy->peak) {
		put_tracker(m, copy->spec->snapshot_action, copy->peak);
		seq_puts(m, ", ");
		put_key(m, copy->spec, copy->peak + 1);
		seq_putc(m, '}');
	}
	seq_puts(m, "]}\n");
}

const struct hist_format hist_json = { "", put_head, put_row, put_foot };

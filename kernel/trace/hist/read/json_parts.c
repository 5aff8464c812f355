// SPDX-License-Identifier: GPL-2.0
/* Prints names, values and keys in JSON. */
#include <linux/kallsyms.h>
#include <linux/seq_file.h>

#include "../core/env.h"
#include "json_parts.h"
#include "json_string.h"

#define FORMAT_VERSION 1

/**
 * hist_json_string - print a string with its quotes
 * @m: where to
 * @text: any bytes
 */
void hist_json_string(struct seq_file *m, const char *text)
{
	seq_putc(m, '"');
	hist_json_escape(m, text);
	seq_putc(m, '"');
}

/**
 * hist_json_number - print a number, much quicker than seq_printf() does
 * @m: where to
 * @before: text to print first
 * @number: the number
 * @is_signed: whether it is signed
 */
void hist_json_number(struct seq_file *m, const char *before, u64 number, bool is_signed)
{
	if (is_signed && (s64)number < 0) {
		seq_puts(m, before);
		before = "-";
		number = -number;
	}
	seq_put_decimal_ull(m, before, number);
}

/**
 * hist_json_member - start a member of an object
 * @m: where to
 * @first: whether it is the first of its object
 * @name: its name
 * @suffix: what follows the name and a dot, or ""
 */
void hist_json_member(struct seq_file *m, bool first, struct hist_json_name name,
		      const char *suffix)
{
	seq_puts(m, first ? "\"" : ", \"");
	hist_json_escape(m, name.text);
	if (name.namesakes)
		hist_json_number(m, "#", name.namesakes + 1, false);
	if (*suffix) {
		seq_putc(m, '.');
		seq_puts(m, suffix);
	}
	seq_puts(m, "\": ");
}

static noinline_for_stack void put_symbol(struct seq_file *m, unsigned long address,
					  bool with_offset)
{
	char symbol[KSYM_SYMBOL_LEN];

	snprintf(symbol, sizeof(symbol), with_offset ? "%pS" : "%ps", (void *)address);
	hist_json_string(m, symbol);
}

/**
 * hist_json_data - print a number, a string or a stack
 * @m: where to
 * @term: has its type
 * @words: its value
 */
void hist_json_data(struct seq_file *m, const struct hist_term *term, const u64 *words)
{
	const unsigned long *stack = (const unsigned long *)words;

	if (term->type.class == HIST_NUMBER) {
		hist_json_number(m, "", *words, term->type.is_signed);
	} else if (term->type.class == HIST_STRING) {
		hist_json_string(m, (const char *)words);
	} else {
		seq_putc(m, '[');
		for (unsigned long i = 1; i <= stack[0]; i++) {
			seq_puts(m, i > 1 ? ", " : "");
			if (stack[i] == HIST_CUT_FRAME)
				hist_json_string(m, HIST_CUT_NAME);
			else
				put_symbol(m, stack[i], true);
		}
		seq_putc(m, ']');
	}
}

/* Adds the member that a key's modifier asks for. */
static void put_meaning(struct seq_file *m, const struct hist_spec *spec, const u64 *row,
			const struct hist_term *key, struct hist_json_name name, u64 value)
{
	if (key->mod == HIST_BUCKETS || key->mod == HIST_LOGLIN) {
		value = hist_range_top(key, value);
		hist_json_member(m, false, name, "high");
		hist_json_data(m, key, &value);
	} else if (key->mod == HIST_SYM || key->mod == HIST_SYM_OFFSET) {
		hist_json_member(m, false, name, hist_modifiers[key->mod].name);
		put_symbol(m, value, key->mod == HIST_SYM_OFFSET);
	} else if (hist_has_label(key)) {
		hist_json_member(m, false, name, hist_modifiers[key->mod].name);
		hist_json_string(m, key->mod == HIST_SYSCALL ? hist_syscall_name(value) :
							       hist_row_label(spec, row, value));
	}
}

/**
 * hist_json_key - print the member "key"
 * @m: where to
 * @copy: has the names
 * @key: the key in its flat form
 * @labelled: whether the task's name for .execname follows it
 */
void hist_json_key(struct seq_file *m, const struct hist_copy *copy, const u64 *key, bool labelled)
{
	const struct hist_spec *spec = copy->spec;

	seq_puts(m, "\"key\": {");
	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++) {
		const u64 *words = key + spec->layout.key_at[i];

		hist_json_member(m, !i, copy->names.keys[i], "");
		hist_json_data(m, spec->keys[i], words);
		if (labelled || spec->keys[i]->mod != HIST_EXECNAME)
			put_meaning(m, spec, key, spec->keys[i], copy->names.keys[i], *words);
	}
	seq_putc(m, '}');
}

/**
 * hist_json_begin - open the object of a trigger, with its members "format" and "trigger"
 * @m: where to
 * @copy: of that trigger
 */
void hist_json_begin(struct seq_file *m, const struct hist_copy *copy)
{
	seq_printf(m, "{\"format\": %d, \"trigger\": \"", FORMAT_VERSION);
	hist_json_escape(m, copy->spec->text);
	if (copy->filter) {
		seq_puts(m, " if ");
		hist_json_escape(m, copy->filter);
	}
	seq_putc(m, '"');
}

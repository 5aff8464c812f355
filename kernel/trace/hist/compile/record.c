// SPDX-License-Identifier: GPL-2.0
/* Compiles the steps that build the record of a synthetic event, as env.h describes it. */
#include <linux/kernel.h>

#include "../../synth/def.h"
#include "compiler.h"

static unsigned int words_after_slots(const struct synth_def_field *field,
				      const struct hist_term *term)
{
	return synth_is_dynamic(field) ? hist_term_words(term) : 0;
}

/**
 * hist_record_words - the room for the record of an action's synthetic event
 * @action: the action
 *
 * Return: a number of words, which is 0 if it emits none.
 */
unsigned int hist_record_words(const struct hist_action *action)
{
	const struct synth_def *def = action->synth;
	unsigned int words = def ? def->fixed_size / sizeof(u64) : 0;

	for (unsigned int i = 0; def && i < def->nr_fields; i++)
		words += words_after_slots(&def->fields[i], action->params[i]);
	return words;
}

/* A number of @size bytes lies at the start of its slot. */
static void align_number(struct hist_compiler *compiler, u16 slot, unsigned int size)
{
	struct hist_step factor = { HIST_OP_SET, .number = BIT_ULL(64 - size * BITS_PER_BYTE) };

	if (!IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		return;
	factor.to = hist_take_registers(compiler, 1);
	hist_add_step(compiler, factor);
	hist_add_step(compiler,
		      (struct hist_step){
			      HIST_OP_MULTIPLY, .to = slot, .a = slot, .b = factor.to,
		      });
}

static void put_string(struct hist_compiler *compiler, const struct hist_term *term, u16 to,
		       unsigned int most)
{
	struct hist_step step = { HIST_OP_COPY_STRING, .to = to };

	step.b = min(term->type.size - 1, most);
	if (!hist_is_variable(term) && term->type.size - 1 <= most) {
		hist_compile_into(compiler, term, to);
		return;
	}
	step.a = hist_compile_value(compiler, term);
	hist_add_step(compiler, step);
}

static void put_dynamic(struct hist_compiler *compiler, const struct hist_term *term, u16 slot,
			u16 data)
{
	u32 locator = hist_term_words(term) * sizeof(u64) << 16 |
		      (data - compiler->record) * sizeof(u64);

	hist_add_step(compiler, (struct hist_step){ HIST_OP_SET, .to = slot, .number = locator });
	align_number(compiler, slot, sizeof(locator));
	if (term->type.class == HIST_STRING)
		put_string(compiler, term, data, HIST_MAX_STRING);
	else
		hist_compile_into(compiler, term, data);
}

/**
 * hist_compile_record - have the record of an action's synthetic event built
 * @compiler: the state. Its list of steps is empty.
 * @action: the action
 *
 * The list begins with a copy for each number that is in a register already.
 */
void hist_compile_record(struct hist_compiler *compiler, const struct hist_action *action)
{
	const struct synth_def *def = action->synth;
	u16 data = compiler->record + def->fixed_size / sizeof(u64);
	u64 copied = 0;

	for (unsigned int i = 0; i < def->nr_fields; i++) {
		u16 slot = compiler->record + def->fields[i].offset / sizeof(u64);

		if (hist_compile_early_copy(compiler, action->params[i], slot))
			copied |= BIT_ULL(i);
	}
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];
		u16 slot = compiler->record + field->offset / sizeof(u64);
		const struct hist_term *term = action->params[i];

		if (synth_is_dynamic(field)) {
			put_dynamic(compiler, term, slot, data);
		} else if (field->kind == SYNTH_STRING) {
			put_string(compiler, term, slot, field->size);
		} else {
			if (!(copied & BIT_ULL(i)))
				hist_compile_into(compiler, term, slot);
			align_number(compiler, slot, field->size);
		}
		data += words_after_slots(field, term);
	}
}

// SPDX-License-Identifier: GPL-2.0
/* Lays the values of a synthetic event out in a record. Safe in any context. */
#include <linux/kernel.h>
#include <linux/limits.h>
#include <linux/minmax.h>

#include "record.h"

static const void *pointer_in(u64 arg)
{
	return (const void *)(unsigned long)arg;
}

static unsigned int dynamic_length(const struct synth_def_field *field, u64 arg)
{
	const unsigned long *stack = pointer_in(arg);

	if (field->kind == SYNTH_DYN_STRING)
		return strnlen(pointer_in(arg), PATH_MAX - 1) + 1;
	if (!stack)
		return sizeof(*stack);
	return (1 + min_t(unsigned long, stack[0], SYNTH_MAX_FRAMES)) * sizeof(*stack);
}

/* Where a dynamic field's data goes in a record that so far ends at @end. */
static unsigned int dynamic_offset(const struct synth_def_field *field, unsigned int end)
{
	return field->kind == SYNTH_STACK ? ALIGN(end, sizeof(long)) : end;
}

/**
 * synth_measure - work out the size of a record
 * @values: set up here
 * @def: the event
 * @args: its arguments, which must outlive @values
 *
 * Return: false if the record is too long for the offsets of dynamic fields.
 */
bool synth_measure(struct synth_values *values, const struct synth_def *def, const u64 *args)
{
	unsigned int end = def->fixed_size;

	for (unsigned int i = 0; def->has_dynamic && i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];

		if (!synth_is_dynamic(field))
			continue;
		values->lengths[i] = dynamic_length(field, args[i]);
		end = dynamic_offset(field, end) + values->lengths[i];
	}
	values->def = def;
	values->args = args;
	values->copy_foreign = NULL;
	values->size = ALIGN(end, SYNTH_SLOT_SIZE);
	return values->size <= U16_MAX;
}

static void store_dynamic(void *record, const struct synth_def_field *field, u64 arg,
			  unsigned int offset, unsigned int length)
{
	*(u32 *)(record + field->offset) = length << 16 | offset;
	if (field->kind == SYNTH_DYN_STRING) {
		memcpy(record + offset, pointer_in(arg), length - 1);
		return;
	}
	if (!arg)
		return;
	memcpy(record + offset, pointer_in(arg), length);
	*(unsigned long *)(record + offset) = length / sizeof(long) - 1;
}

/**
 * synth_fill - set all of a record but its common fields
 * @record: has room for the size in @values
 * @values: from synth_measure()
 */
void synth_fill(void *record, const struct synth_values *values)
{
	const struct synth_def *def = values->def;
	unsigned int end = def->fixed_size;

	synth_clear(record, values->size);
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];
		u64 arg = values->args[i];

		if (synth_is_dynamic(field)) {
			end = dynamic_offset(field, end);
			store_dynamic(record, field, arg, end, values->lengths[i]);
			end += values->lengths[i];
		} else if (field->kind == SYNTH_NUMBER) {
			*(u64 *)(record + field->offset) = synth_number_slot(field, arg);
		} else if (values->copy_foreign) {
			values->copy_foreign(record + field->offset, arg);
		} else {
			/* A char[N] field of an event may be full, with no NUL. */
			strscpy(record + field->offset, pointer_in(arg),
				min(field->size + 1, SYNTH_STRING_SLOT_SIZE));
		}
	}
}

static u64 argument_in(const void *draft, const struct synth_def_field *field)
{
	const void *slot = draft + field->offset;

	if (synth_is_dynamic(field))
		return (unsigned long)draft + (*(const u32 *)slot & U16_MAX);
	if (field->kind == SYNTH_STRING)
		return (unsigned long)slot;
	return *(const u64 *)slot >> (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 64 - 8 * field->size : 0);
}

/**
 * synth_read_draft - get the arguments from which synth_fill() makes the record of a draft
 * @args: gets one for each field. They point into @draft.
 * @def: the event
 * @draft: the draft
 */
void synth_read_draft(u64 *args, const struct synth_def *def, const void *draft)
{
	for (unsigned int i = 0; i < def->nr_fields; i++)
		args[i] = argument_in(draft, &def->fields[i]);
}

/**
 * synth_finish_draft - turn a draft into a record, in its place
 * @draft: the draft, or a record, which then stays as it is
 * @def: the event
 */
void synth_finish_draft(void *draft, const struct synth_def *def)
{
	unsigned int end = def->fixed_size;

	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];
		u64 arg = argument_in(draft, field);
		void *slot = draft + field->offset;
		unsigned int length, offset;

		if (field->kind == SYNTH_NUMBER) {
			*(u64 *)slot = synth_number_slot(field, arg);
		} else if (field->kind == SYNTH_STRING) {
			length = strlen(slot);
			memset(slot + length, 0, SYNTH_STRING_SLOT_SIZE - length);
		} else {
			length = dynamic_length(field, arg);
			offset = dynamic_offset(field, end);
			memmove(draft + offset, pointer_in(arg), length);
			memset(draft + end, 0, offset - end);
			*(u64 *)slot = 0;
			*(u32 *)slot = length << 16 | offset;
			end = offset + length;
		}
	}
	memset(draft + end, 0, ALIGN(end, SYNTH_SLOT_SIZE) - end);
}

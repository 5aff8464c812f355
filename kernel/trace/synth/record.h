/* SPDX-License-Identifier: GPL-2.0 */
/* From one argument per field to the bytes of a record, every one of them set. */
#ifndef _SYNTH_RECORD_H
#define _SYNTH_RECORD_H

#include <linux/string.h>

#include "def.h"

/**
 * struct synth_values - the arguments of one emission, measured
 * @def: the event
 * @args: one for each field, as synth_emit() takes them
 * @size: of the record, a multiple of %SYNTH_SLOT_SIZE
 * @foreign: the pointer to a fixed string may be bad, or lead into user space.
 *	synth_measure() clears this, and the caller may then set it.
 * @lengths: of the data of each dynamic field. They are taken once, so that a
 *	string which grows meanwhile cannot overrun the record.
 */
struct synth_values {
	const struct synth_def *def;
	const u64 *args;
	unsigned int size;
	bool foreign;
	u16 lengths[SYNTH_MAX_FIELDS];
};

bool synth_measure(struct synth_values *values, const struct synth_def *def, const u64 *args);
void synth_fill(void *record, const struct synth_values *values);
void synth_store(void *record, const struct synth_def_field *field, u64 arg);

/* A number lies at the start of its slot, and the rest of the slot is zero. */
static inline u64 synth_number_slot(const struct synth_def_field *field, u64 number)
{
	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		return number << (64 - 8 * field->size);
	return number & field->mask;
}

/* The whole of synth_measure() and synth_fill() for an event of only numbers. */
static inline void synth_fill_numbers(void *record, const struct synth_def *def, const u64 *args)
{
	const struct synth_def_field *field = def->fields;
	u64 *slots = record + SYNTH_HEADER_SIZE;
	size_t i = 0, count = def->nr_fields;

	do {
		slots[i] = synth_number_slot(field++, args[i]);
	} while (++i < count);
}

/* Zeroes a record of @size bytes, but for its common fields. */
static inline void synth_clear(void *record, unsigned int size)
{
	memset64(record + SYNTH_HEADER_SIZE, 0, (size - SYNTH_HEADER_SIZE) / sizeof(u64));
}

#endif /* _SYNTH_RECORD_H */

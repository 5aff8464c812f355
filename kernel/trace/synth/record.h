/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds the record of a synthetic event from one argument for each field. synth_measure()
 * works out its size, and synth_fill() then writes it. Every byte is set, padding too, so
 * that no old memory reaches a reader.
 *
 * A histogram's action builds a draft instead. That is laid out like a record, and triggers and
 * filters can read it as one. But it has old memory wherever no value is, and a locator gives the
 * room for its data, and not the length.
 */
#ifndef _SYNTH_RECORD_H
#define _SYNTH_RECORD_H

#include <linux/string.h>

#include "def.h"

/**
 * struct synth_values - the arguments of one emission, and the room that they need
 * @def: the event's definition
 * @args: one argument for each field, in the form that synth_emit() takes
 * @size: the size of the record, which is a multiple of %SYNTH_SLOT_SIZE
 * @copy_foreign: copies a fixed string whose pointer may be bad, or lead into user space.
 *	synth_measure() sets this to NULL, and the caller may set it afterwards.
 * @lengths: the length of the data of each dynamic field. They are measured only once, so a
 *	string that grows in the meantime cannot overrun the record.
 */
struct synth_values {
	const struct synth_def *def;
	const u64 *args;
	unsigned int size;
	void (*copy_foreign)(char *slot, unsigned long address);
	u16 lengths[SYNTH_MAX_FIELDS];
};

bool synth_measure(struct synth_values *values, const struct synth_def *def, const u64 *args);
void synth_fill(void *record, const struct synth_values *values);
void synth_read_draft(u64 *args, const struct synth_def *def, const void *draft);
void synth_finish_draft(void *draft, const struct synth_def *def);

/* Returns the content of a number's slot: the number in its first bytes, and then zeroes. */
static inline u64 synth_number_slot(const struct synth_def_field *field, u64 number)
{
	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		return number << (64 - 8 * field->size);
	return number & field->mask;
}

/* Zeroes a record of @size bytes, except for the fields that all events have. */
static inline void synth_clear(void *record, unsigned int size)
{
	memset64(record + SYNTH_HEADER_SIZE, 0, (size - SYNTH_HEADER_SIZE) / sizeof(u64));
}

#endif /* _SYNTH_RECORD_H */

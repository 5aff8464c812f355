/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The definition of a synthetic event: its fields, and where they lie in a
 * record. Nothing here depends on the tracing core, so it builds on the host.
 */
#ifndef _SYNTH_DEF_H
#define _SYNTH_DEF_H

#include <linux/types.h>

#define SYNTH_SYSTEM		"synthetic"
#define SYNTH_MAX_FIELDS	64

/*
 * A record is the common fields, then a slot for each field, then the data of
 * the dynamic fields. A fixed string has a long slot whatever its size.
 */
#define SYNTH_HEADER_SIZE	8
#define SYNTH_SLOT_SIZE		8
#define SYNTH_STRING_SLOT_SIZE	256

/* What the type of a dynamic field starts with, in the format file only. */
#define SYNTH_DYNAMIC_PREFIX	"__data_loc "

struct synth_event;

enum synth_kind {
	SYNTH_NUMBER,
	SYNTH_STRING,
	SYNTH_DYN_STRING,
	SYNTH_STACK,
};

/**
 * struct synth_def_field - one field of a synthetic event
 * @name: the name, without brackets
 * @type: as the format file has it: "u64", "char[16]", "__data_loc char[]"
 * @kind: how the value is passed and stored
 * @size: of a number, N of char[N], and 8 for a dynamic string or a stack
 * @offset: of the field's slot in the record
 * @is_signed: as the format file has it
 * @format: the conversion that stands for the field in the format file
 * @mask: the bits of a number that fit in the field
 */
struct synth_def_field {
	const char *name, *type;
	enum synth_kind kind;
	unsigned int size, offset;
	bool is_signed;
	const char *format;
	u64 mask;
};

/**
 * struct synth_def - the definition of a synthetic event, in one allocation
 * @name: the event's name
 * @event: the event that was registered from this definition, if any
 * @fixed_size: of a record, without the data of its dynamic fields
 * @only_numbers: every field is a %SYNTH_NUMBER
 * @has_dynamic: some field is a %SYNTH_DYN_STRING or a %SYNTH_STACK
 * @nr_fields: 1 to %SYNTH_MAX_FIELDS
 * @fields: in the order of the definition
 */
struct synth_def {
	const char *name;
	struct synth_event *event;
	unsigned int fixed_size;
	bool only_numbers, has_dynamic;
	unsigned int nr_fields;
	struct synth_def_field fields[];
};

static inline bool synth_is_dynamic(const struct synth_def_field *field)
{
	return field->kind == SYNTH_DYN_STRING || field->kind == SYNTH_STACK;
}

/* The type as it stands in a definition. */
static inline const char *synth_written_type(const struct synth_def_field *field)
{
	return field->type + (synth_is_dynamic(field) ? sizeof(SYNTH_DYNAMIC_PREFIX) - 1 : 0);
}

#endif /* _SYNTH_DEF_H */

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The definition of a synthetic event: its fields, and where they lie in a record. Nothing
 * here depends on the tracing core, so this also builds on the host.
 */
#ifndef _SYNTH_DEF_H
#define _SYNTH_DEF_H

#include <linux/types.h>

#define SYNTH_SYSTEM		"synthetic"
#define SYNTH_MAX_FIELDS	64
#define SYNTH_MAX_FRAMES	16

/*
 * A record begins with the fields that all events have. Then comes a slot for each field of
 * the definition, and last the data of the dynamic fields, whose length varies: stacks, and
 * strings of no fixed size. The slot of a char[N] has the same size for every N.
 */
#define SYNTH_HEADER_SIZE	8
#define SYNTH_SLOT_SIZE		8
#define SYNTH_STRING_SLOT_SIZE	256

/* The format file puts this before the type of a dynamic field. A definition does not. */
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
 * @name: its name, without any brackets
 * @type: its type as the format file spells it: "u64", "char[16]", "__data_loc char[]"
 * @kind: how its value is passed and stored
 * @size: the size of a number in bytes, the N of char[N], or 8 for a dynamic field
 * @offset: the offset of its slot in the record
 * @is_signed: whether the format file calls it signed
 * @format: the printf conversion that stands for it in the format file
 * @mask: for a number, the bits that fit in the field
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
 * @event: the event that was registered from this definition, or NULL
 * @fixed_size: the size of a record without the data of its dynamic fields
 * @has_dynamic: whether any field is a %SYNTH_DYN_STRING or a %SYNTH_STACK
 * @nr_fields: the number of @fields, from 1 to %SYNTH_MAX_FIELDS
 * @fields: the fields, in the order of the definition
 */
struct synth_def {
	const char *name;
	struct synth_event *event;
	unsigned int fixed_size;
	bool has_dynamic;
	unsigned int nr_fields;
	struct synth_def_field fields[];
};

static inline bool synth_is_dynamic(const struct synth_def_field *field)
{
	return field->kind == SYNTH_DYN_STRING || field->kind == SYNTH_STACK;
}

/* Returns the type of @field as a definition spells it. */
static inline const char *synth_written_type(const struct synth_def_field *field)
{
	return field->type + (synth_is_dynamic(field) ? sizeof(SYNTH_DYNAMIC_PREFIX) - 1 : 0);
}

#endif /* _SYNTH_DEF_H */

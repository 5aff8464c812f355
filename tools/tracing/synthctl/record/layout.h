/* SPDX-License-Identifier: GPL-2.0 */
/* Where the fields of an event lie in its records, as the text of its format file says. */
#ifndef RECORD_LAYOUT_H
#define RECORD_LAYOUT_H

#include <stddef.h>

#include "record/reader.h"

/* A field that the event does not have is at a place of size 0. */
struct place {
	uint32_t offset;
	uint32_t size;
};

/* The event's id, or 0. @format may be NULL. */
unsigned int layout_id(const char *format);
/* Finds the place of each of the @nr @names. */
void layout_find(const char *format, const char *const *names, struct place *places, size_t nr);

/* What a record must have for all the fields of its event to lie within it. */
struct outline;

/* Widens @outline, which may be NULL, for one more format. Returns it, to be freed. */
struct outline *outline_add(struct outline *outline, const char *format);
bool outline_fits(const struct outline *outline, const struct record *record);

/* The field as an unsigned number, or 0 if it is none. */
uint64_t place_number(struct place place, const struct record *record);
/* Copies a string of fixed size into @text, cut or padded with zeros. It always ends with one. */
void place_text(struct place place, const struct record *record, char *text, size_t size);

#endif /* RECORD_LAYOUT_H */

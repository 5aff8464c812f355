/* SPDX-License-Identifier: GPL-2.0 */
/* The formats of the events that the user engine hears, in the form that its sites need. */
#ifndef USER_FORMATS_H
#define USER_FORMATS_H

#include <hist/glue/user/user.h>

#define OWN_SYSTEM "synthtrace"

/**
 * struct format - what an event's format file says
 * @id: the event's number
 * @fields: all but those that every event has
 * @nr_fields: how many they are
 * @print_format: the end of @text, or NULL
 * @text: the file
 * @parser: owns the strings of @fields
 */
struct format {
	unsigned int id;
	struct hist_record_field *fields;
	size_t nr_fields;
	const char *print_format;
	char *text;
	struct tep_handle *parser;
};

/* Returns NULL if the kernel, or else the recording, has no such event. */
struct format *format_load(const char *system, const char *name);
void format_free(struct format *format);

#endif /* USER_FORMATS_H */

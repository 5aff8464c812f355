/* SPDX-License-Identifier: GPL-2.0 */
/* Records as lines of text, in the form that the file "trace" of tracefs has. */
#ifndef RUN_TRACE_TEXT_H
#define RUN_TRACE_TEXT_H

#include <stdio.h>

#include "record/reader.h"

struct trace_text;

struct trace_text *trace_text_new(void);
void trace_text_free(struct trace_text *text);
/* Reads an event's format, which must be done while the event exists. */
void trace_text_add(struct trace_text *text, const char *system, const char *name);
/* Notes the names of tasks that @record has. The last name of each is the one that is printed. */
void trace_text_learn(struct trace_text *text, const struct record *record);
const char *trace_text_comm(struct trace_text *text, const struct record *record);
/* Prints nothing for an event that has not been added. */
void trace_text_print(struct trace_text *text, FILE *out, const struct record *record);

#endif /* RUN_TRACE_TEXT_H */

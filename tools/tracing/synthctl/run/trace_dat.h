/* SPDX-License-Identifier: GPL-2.0 */
/* Records as a trace.dat, which trace-cmd and KernelShark read. */
#ifndef RUN_TRACE_DAT_H
#define RUN_TRACE_DAT_H

#include <stdio.h>

#include "record/reader.h"

struct trace_dat;

struct trace_dat *trace_dat_new(void);
void trace_dat_free(struct trace_dat *dat);
/* Reads an event's format, which must be done while the event exists. */
void trace_dat_add_event(struct trace_dat *dat, const char *system, const char *name);

/* @comm is the name of the record's task. A record of no event stands for a gap before it. */
void trace_dat_add(struct trace_dat *dat, const struct record *record, const char *comm);
void trace_dat_write(const struct trace_dat *dat, FILE *out);

#endif /* RUN_TRACE_DAT_H */

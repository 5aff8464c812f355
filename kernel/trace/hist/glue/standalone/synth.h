/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The synthetic events of the standalone glue. The tracing core does not know them, and a
 * definition serves all instances. The caller holds the lock of commands.
 */
#ifndef _HIST_SYNTH_H
#define _HIST_SYNTH_H

#include "../../../synth/def.h"
#include "files.h"
#include "site.h"

/**
 * struct synth_event - a synthetic event that has been defined
 * @heard: its sites that have listeners. Events read this under RCU.
 * @node: its place in the list of all, oldest first
 * @def: its definition
 * @id: the number in its format file, and in the header of its records
 * @holders: how many calls of hist_synth_get() have not been undone
 * @print_format: for its format file
 * @fields: its fields, as its sites have them
 */
struct synth_event {
	struct list_head heard;
	struct list_head node;
	struct synth_def *def;
	u16 id;
	unsigned int holders;
	char *print_format;
	struct hist_record_field fields[];
};

extern struct list_head hist_synth_events;

/* If @site names one of our synthetic events, describes it and returns true. */
bool hist_synth_open_site(struct hist_site *site);
/* Does for such a site what hist_home_listen() does for others. */
void hist_synth_listen(struct hist_site *site);

/* The operations of the file synthetic_events; see &struct hist_file. */
void hist_synth_show(struct seq_file *m, const struct hist_where *place);
int hist_synth_write(const struct hist_where *place, char *text, size_t size);
int hist_synth_truncate(const struct hist_where *place);

#endif /* _HIST_SYNTH_H */

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The standalone glue does for the engine what the tracing core does in a patched kernel. It
 * keeps the sites and their triggers, the synthetic events and the control files. The module
 * and synthctl share it, and each adds what home.h asks for.
 *
 * This file has the instances and the sites. Each exists only while it is in use: it is made
 * when someone looks it up, and hist_tidy() frees it unless something holds it. All of this
 * needs the lock of commands.
 */
#ifndef _HIST_SITE_H
#define _HIST_SITE_H

#include <linux/list.h>

#include "../../core/env.h"

/**
 * struct hist_instance - a tracing instance
 * @node: its place in hist_instances
 * @sites: its sites
 * @holds: while this is not 0, it stays even without a site
 * @home: belongs to the home
 * @name: its name, which is empty for the top instance
 */
struct hist_instance {
	struct list_head node;
	struct list_head sites;
	unsigned int holds;
	void *home;
	char name[];
};

/* Every record begins with these fields. */
struct hist_record_header {
	u16 common_type;
	u8 common_flags, common_preempt_count;
	int common_pid;
};

/**
 * struct hist_record_field - a field of a record, as a line of a format file describes it
 * @name: its name, without brackets
 * @type: its type with any brackets, such as "pid_t", "char[16]" or "__data_loc char[]"
 * @offset: where it lies in the record
 * @size: its size in bytes
 * @is_signed: whether it is signed
 * @is_stack: it locates an array of unsigned long: the number of frames, and the frames
 */
struct hist_record_field {
	const char *name, *type;
	unsigned int offset, size;
	bool is_signed, is_stack;
};

/**
 * struct hist_site - one event in one instance
 * @listeners: what runs for each occurrence; see listener.h. Events read this under RCU.
 * @sole: the only one of @listeners, if that is a hist trigger which needs neither a filter nor
 *	the context in the record; otherwise hist_no_listener. Events read this under RCU too.
 * @selects: whether hist_gate_selects() holds for any of them
 * @home: belongs to the home
 * @instance: the instance
 * @node: its place among the sites of @instance
 * @holds: while this is not 0, it stays even without a listener
 * @system: the event's system
 * @name: the event's name
 * @id: the event's number in its format file
 * @fields: its fields. Those of &struct hist_record_header may be left out.
 * @nr_fields: the number of @fields
 * @print_format: what follows "print fmt: " in its format file, or NULL
 * @unheard: why the home cannot hear this event, or NULL if it can. Every trigger is then
 *	refused with this message and EOPNOTSUPP.
 * @starved: during a command for this site, there was no memory to look up another one
 * @synth: the definition, if the event is synthetic
 * @synth_node: its place among the sites of @synth that have listeners
 * @recording: for a synthetic event, the state of its files enable and filter; or NULL
 */
struct hist_site {
	struct list_head listeners;
	const struct hist_listener *sole;
	bool selects;
	void *home;
	struct hist_instance *instance;
	struct list_head node;
	unsigned int holds;
	const char *system, *name;
	unsigned int id;
	const struct hist_record_field *fields;
	unsigned int nr_fields;
	const char *print_format;
	const char *unheard;
	bool starved;
	struct synth_def *synth;
	struct list_head synth_node;
	struct hist_recording *recording;
};

extern struct list_head hist_instances;

/* These return an ERR_PTR() if there is no such thing. The result lasts until hist_tidy(). */
struct hist_instance *hist_instance_look_up(const char *name);
struct hist_site *hist_site_look_up(struct hist_instance *instance, const char *system,
				    const char *name);

/* Frees a site that is not in use and has no recording. */
void hist_site_free(struct hist_site *site);
/* Frees what is not in use. A home calls this before it drops the lock of commands. */
void hist_tidy(void);

static inline bool hist_site_is_used(const struct hist_site *site)
{
	return site->holds || !list_empty(&site->listeners);
}

#endif /* _HIST_SITE_H */

// SPDX-License-Identifier: GPL-2.0
/* Printing records with libtraceevent. Tasks get their names from the scheduler's events. */
#include <event-parse.h>

#include "engine/engine.h"
#include "plan/target.h"
#include "record/layout.h"
#include "run/trace_text.h"
#include "system/names.h"
#include "util/text.h"

enum { PREV_PID, PREV_COMM, NEXT_PID, NEXT_COMM, NR_SWITCH_FIELDS };

static const char *const switch_fields[] = { "prev_pid", "prev_comm", "next_pid", "next_comm" };

struct trace_text {
	struct tep_handle *tep;
	unsigned int switch_id;
	struct place in_switch[NR_SWITCH_FIELDS];
};

/* The symbols are read only if some line has one. */
static char *find_symbol(void *unused, unsigned long long *address, char **module)
{
	*module = NULL;
	return (char *)name_of(NAME_SYMBOL, *address);
}

struct trace_text *trace_text_new(void)
{
	struct trace_text *text = must_zalloc(1, sizeof(*text));

	text->tep = must(tep_alloc());
	tep_set_file_bigendian(text->tep, tep_is_local_bigendian(text->tep));
	tep_set_long_size(text->tep, sizeof(long));
	tep_set_function_resolver(text->tep, find_symbol, NULL);
	return text;
}

void trace_text_free(struct trace_text *text)
{
	tep_free(text->tep);
	free(text);
}

void trace_text_add(struct trace_text *text, const char *system, const char *name)
{
	autofree char *format = engine_read(textf("events/%s/%s/format", system, name));

	if (!format)
		return;
	tep_parse_event(text->tep, format, strlen(format), system);
	if (strcmp(name, "sched_switch"))
		return;
	text->switch_id = layout_id(format);
	layout_find(format, switch_fields, text->in_switch, NR_SWITCH_FIELDS);
}

static void set_name(struct trace_text *text, int pid, const char *comm)
{
	if (pid && (!tep_is_pid_registered(text->tep, pid) ||
		    strcmp(tep_data_comm_from_pid(text->tep, pid), comm)))
		tep_override_comm(text->tep, comm, pid);
}

void trace_text_learn(struct trace_text *text, const struct record *record)
{
	const struct record_common *common = record->data;

	if (!text->switch_id || common->type != text->switch_id)
		return;
	for (int side = PREV_PID; side <= NEXT_PID; side += NEXT_PID - PREV_PID) {
		char comm[sizeof(((struct task_facts *)NULL)->comm)];

		place_text(text->in_switch[side + 1], record, comm, sizeof(comm));
		set_name(text, place_number(text->in_switch[side], record), comm);
	}
}

/* A task that has not been in a switch has had its CPU all the time. */
const char *trace_text_comm(struct trace_text *text, const struct record *record)
{
	const struct record_common *common = record->data;

	if (!tep_is_pid_registered(text->tep, common->pid) && !in_pid_namespace())
		set_name(text, common->pid, name_of(NAME_TASK_COMM, common->pid));
	return tep_data_comm_from_pid(text->tep, common->pid);
}

void trace_text_print(struct trace_text *text, FILE *out, const struct record *record)
{
	const struct record_common *common = record->data;
	struct tep_record raw = {
		.ts = record->time, .size = record->size, .data = (void *)record->data,
		.cpu = record->cpu,
	};
	autofree char *safe = NULL;
	struct trace_seq line;

	if (!tep_find_event(text->tep, common->type))
		return;
	trace_seq_init(&line);
	trace_seq_printf(&line, "%16s-%-7d [%03u] ", trace_text_comm(text, record), common->pid,
			 record->cpu);
	tep_print_event(text->tep, &line, &raw, "%s", TEP_PRINT_LATENCY);
	trace_seq_printf(&line, " %5llu.%06llu: ", record->time / NS_PER_SECOND,
			 record->time % NS_PER_SECOND / 1000);
	tep_print_event(text->tep, &line, &raw, "%s: %s", TEP_PRINT_NAME, TEP_PRINT_INFO);
	trace_seq_terminate(&line);
	trim_end(line.buffer);
	safe = text_printable(line.buffer);
	fprintf(out, "%s\n", safe);
	trace_seq_destroy(&line);
}

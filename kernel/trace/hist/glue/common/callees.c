// SPDX-License-Identifier: GPL-2.0
/* Adds, lists and removes callees. */
#include <linux/ftrace.h>
#include <linux/security.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "callees.h"
#include "opaque.h"
#include "scratch.h"

/* Each batch of probes that is removed waits for one grace period. */
#define BATCH 64

static LIST_HEAD(callees);

static void free_callee(struct hist_callee *callee)
{
	for (int moment = 0; moment < HIST_NR_MOMENTS; moment++) {
		if (callee->synths[moment])
			hist_synth_put(callee->synths[moment]);
	}
	kfree(callee->probe.kp.symbol_name);
	kfree(callee);
}

/* Moves the caret of a refusal to @place in the line. */
static int point_at(struct hist_error *error, const char *place, int err)
{
	error->column = place - error->command;
	return err;
}

static int refuse_kind(struct hist_error *error)
{
	return hist_refuse(error, NULL, "A number needs a numeric field, and a string a char[]");
}

static int check_values(const struct hist_callee_event *event, const struct synth_def *def,
			struct hist_error *error)
{
	if (event->nr_values != def->nr_fields)
		return point_at(error, event->name.text,
				hist_refuse(error, NULL, "The event has another number of fields"));
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		enum synth_kind kind = event->values[i].size ? SYNTH_NUMBER : SYNTH_DYN_STRING;

		if (def->fields[i].kind != kind)
			return point_at(error, event->values[i].text, refuse_kind(error));
	}
	return 0;
}

static int hold_event(struct hist_callee *callee, int moment, struct hist_error *error)
{
	const struct hist_callee_event *event = &callee->line.events[moment];
	char *name = kmemdup_nul(event->name.text, event->name.length, GFP_KERNEL);

	if (!name)
		return -ENOMEM;
	callee->synths[moment] = hist_synth_get(name);
	kfree(name);
	if (!callee->synths[moment])
		return point_at(error, event->name.text,
				hist_fail(error, -ENOENT, NULL, "No synthetic event is so named"));
	return check_values(event, callee->synths[moment], error);
}

static int place_probe(struct kprobe *probe, const struct hist_callee_line *line)
{
	if (!line->symbol.length) {
		probe->addr = (kprobe_opcode_t *)line->offset;
		return 0;
	}
	probe->offset = line->offset;
	probe->symbol_name = kmemdup_nul(line->symbol.text, line->symbol.length, GFP_KERNEL);
	return probe->symbol_name ? 0 : -ENOMEM;
}

/* As for a kprobe event, a function that ftrace passes by may be one that the tracer runs. */
static int check_traceable(const struct kprobe *probe, struct hist_error *error)
{
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(CONFIG_KPROBE_EVENTS_ON_NOTRACE)
	struct ftrace_ops *ops = kzalloc(sizeof(*ops), GFP_KERNEL);
	int err;

	if (!ops)
		return -ENOMEM;
	/* No other exported function asks. */
	err = ftrace_set_filter_ip(ops, (unsigned long)probe->addr, 0, 0);
	ftrace_free_filter(ops);
	kfree(ops);
	if (err)
		return hist_fail(error, err, NULL, "The kernel cannot trace this function");
#endif
	return 0;
}

/* Only its registration tells where a probe is, so it stays off until that has been checked. */
static int start_probe(struct hist_callee *callee, struct hist_error *error)
{
	struct kretprobe *probe = &callee->probe;
	int err;

	probe->kp.flags = KPROBE_FLAG_DISABLED;
	probe->entry_handler = hist_callee_entered;
	probe->handler = hist_callee_returned;
	probe->data_size = sizeof(u64);
	probe->maxactive = callee->line.slots;
	err = register_kretprobe(probe);
	if (err == -ENOENT)
		return hist_fail(error, err, NULL, "The kernel has no function of this name");
	if (err)
		return err;
	err = check_traceable(&probe->kp, error) ?: enable_kretprobe(probe);
	if (err)
		unregister_kretprobe(probe);
	return err;
}

static int set_up(struct hist_callee *callee, struct hist_error *error)
{
	hist_opaque_prepare();
	return hist_callee_parse(&callee->line, error) ?:
	       hold_event(callee, HIST_AT_ENTRY, error) ?:
	       hold_event(callee, HIST_AT_RETURN, error) ?:
	       place_probe(&callee->probe.kp, &callee->line) ?:
	       security_locked_down(LOCKDOWN_KPROBES) ?:
	       hist_scratch_allocate() ?: start_probe(callee, error);
}

static int add(struct hist_instance *instance, const char *text, struct hist_error *error)
{
	size_t size = strlen(text) + 1;
	struct hist_callee *callee;
	int err;

	error->command = text;
	if (size - 1 > HIST_MAX_COMMAND)
		return hist_fail(error, -E2BIG, NULL,
				 "A line has at most " HIST_LIMIT(MAX_COMMAND) " bytes");
	if (hist_callees_count(instance) == HIST_MAX_CALLEES)
		return hist_fail(error, -ENOSPC, NULL,
				 "An instance has at most " HIST_LIMIT(MAX_CALLEES) " functions");
	callee = kzalloc(struct_size(callee, text, size), GFP_KERNEL);
	if (!callee)
		return -ENOMEM;
	callee->instance = instance;
	error->command = memcpy(callee->text, text, size);
	err = set_up(callee, error);
	error->command = text;
	if (err) {
		free_callee(callee);
		if (error->why || err == -ENOMEM)
			return err;
		return hist_fail(error, err, NULL, "The kernel refuses a probe here");
	}
	list_add_tail(&callee->node, &callees);
	return 0;
}

/**
 * hist_callees_write - carry out the lines of one write, as far as the first that is refused
 * @instance: has the file
 * @text: the lines, which are changed
 * @error: is all zeroes. A refusal leaves its line here, and as a rule its cause.
 *
 * Return: 0 or a negative errno.
 */
int hist_callees_write(struct hist_instance *instance, char *text, struct hist_error *error)
{
	int err = 0;

	while (text && !err) {
		char *line = strsep(&text, "\n");

		line = strim(strsep(&line, "#"));
		if (!strcmp(line, "clear"))
			hist_callees_clear(instance);
		else if (*line)
			err = add(instance, line, error);
	}
	return err;
}

/* Returns whether there may be more. */
static bool remove_batch(struct hist_instance *instance)
{
	struct kretprobe *probes[BATCH];
	struct hist_callee *callee, *next;
	int count = 0;

	list_for_each_entry_safe(callee, next, &callees, node) {
		if (callee->instance == instance && count < BATCH) {
			list_del(&callee->node);
			probes[count++] = &callee->probe;
		}
	}
	unregister_kretprobes(probes, count);
	for (int i = 0; i < count; i++)
		free_callee(container_of(probes[i], struct hist_callee, probe));
	return count == BATCH;
}

void hist_callees_clear(struct hist_instance *instance)
{
	while (remove_batch(instance))
		;
}

/* A call is missed if it finds no slot, or begins within the handler of a kprobe. */
void hist_callees_show(struct seq_file *m, struct hist_instance *instance)
{
	struct hist_callee *callee;

	list_for_each_entry(callee, &callees, node) {
		u64 missed = atomic64_read(&callee->lost) + READ_ONCE(callee->probe.kp.nmissed) +
			     (unsigned int)READ_ONCE(callee->probe.nmissed);

		if (callee->instance == instance)
			seq_printf(m, "%s # missed %llu%s\n", callee->text, missed,
				   kprobe_gone(&callee->probe.kp) ? "; its module is gone" : "");
	}
}

unsigned int hist_callees_count(struct hist_instance *instance)
{
	const struct hist_callee *callee;
	unsigned int count = 0;

	list_for_each_entry(callee, &callees, node)
		count += callee->instance == instance;
	return count;
}

// SPDX-License-Identifier: GPL-2.0
/* Finds and holds the kernel's events and instances, and chooses the way to hear each event. */
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "../../../synth/def.h"
#include "../standalone/home.h"
#include "../standalone/listener.h"
#include "counters.h"
#include "fields.h"
#include "own_events.h"
#include "tap.h"

static bool perf_only;
module_param(perf_only, bool, 0600);
MODULE_PARM_DESC(perf_only, "Hear events through perf counters even if they have a compiled probe");

/* The cheapest comes first. The last suits every event that can be heard. */
static const struct hist_way *const ways[] = {
	&hist_by_syscall_probe, &hist_by_probe, &hist_by_counters,
};

/* Returns the event, to be put with trace_put_event_file(); or an ERR_PTR(). */
struct trace_event_file *hist_hold_event(const struct hist_instance *instance, const char *system,
					 const char *name)
{
	struct trace_event_file *file;

	file = trace_get_event_file(*instance->name ? instance->name : NULL, system, name);
	return file == ERR_PTR(-EINVAL) ? ERR_PTR(-ENOENT) : file;
}

/*
 * The one export that looks up an instance creates it if it is missing. So an instance is held
 * through an event that every kernel has. That takes a search of all events, and every path
 * begins at the top instance, which is therefore held all the time.
 */
static struct trace_event_file *top_instance;

int hist_taps_init(void)
{
	top_instance = trace_get_event_file(NULL, "sched", "sched_switch");
	return PTR_ERR_OR_ZERO(top_instance);
}

void hist_taps_exit(void)
{
	trace_put_event_file(top_instance);
}

int hist_home_open_instance(struct hist_instance *instance)
{
	instance->home = *instance->name ? hist_hold_event(instance, "sched", "sched_switch") :
					   top_instance;
	return PTR_ERR_OR_ZERO(instance->home);
}

void hist_home_close_instance(struct hist_instance *instance)
{
	if (*instance->name)
		trace_put_event_file(instance->home);
}

struct trace_array *hist_trace_array(const struct hist_instance *instance)
{
	return ((struct trace_event_file *)instance->home)->tr;
}

static const char *why_unheard(const struct trace_event_call *call)
{
	if (call->flags & TRACE_EVENT_FL_EPROBE)
		return "The module cannot hear an event probe";
	if (!strcmp(call->class->system, SYNTH_SYSTEM))
		return "The module cannot hear a synthetic event that was defined in tracefs";
	if ((call->flags & TRACE_EVENT_FL_TRACEPOINT) && !call->class->perf_probe)
		return "The module cannot hear an event that perf cannot count";
	return NULL;
}

/* This is the event of trace_marker, which the tracing core does not hand out. */
static void describe_marker(struct hist_site *site)
{
	static const struct hist_record_field fields[] = {
		{ "ip", "unsigned long", sizeof(struct trace_entry), sizeof(long) },
		{ "buf", "char[]", sizeof(struct trace_entry) + sizeof(long), 0 },
	};

	site->fields = fields;
	site->nr_fields = ARRAY_SIZE(fields);
	site->unheard = "The module cannot hear ftrace/print, the event of trace_marker";
}

int hist_home_open_site(struct hist_site *site)
{
	struct trace_event_file *file;
	struct trace_event_call *call;
	struct hist_tap *tap;

	if (hist_site_is_own(site))
		return hist_own_open_site(site);
	if (hist_site_is(site, "ftrace", "print")) {
		describe_marker(site);
		return 0;
	}
	file = hist_hold_event(site->instance, site->system, site->name);
	if (IS_ERR(file))
		return PTR_ERR(file);
	call = file->event_call;
	site->nr_fields = hist_count_fields(call);
	tap = kzalloc(struct_size(tap, fields, site->nr_fields), GFP_KERNEL);
	if (!tap) {
		trace_put_event_file(file);
		return -ENOMEM;
	}
	tap->site = site;
	tap->file = file;
	tap->header.common_type = call->event.type;
	hist_copy_fields(call, tap->fields);
	site->home = tap;
	site->id = call->event.type;
	site->fields = tap->fields;
	site->print_format = call->print_fmt;
	site->unheard = why_unheard(call);
	return 0;
}

void hist_home_close_site(struct hist_site *site)
{
	struct hist_tap *tap = site->home;

	if (hist_site_is_own(site)) {
		hist_own_close_site(site);
		return;
	}
	if (!tap)
		return;
	hist_counters_free(tap->counters);
	trace_put_event_file(tap->file);
	kfree(tap);
}

static int start(struct hist_tap *tap, struct hist_error *error)
{
	const struct hist_way *const *way = ways;
	int err;

	if (READ_ONCE(perf_only))
		way += ARRAY_SIZE(ways) - 1;
	while (!(*way)->suits(tap))
		way++;
	err = (*way)->start(tap, error);
	if (!err)
		tap->way = *way;
	return err;
}

int hist_home_listen(struct hist_site *site, struct hist_error *error)
{
	struct hist_tap *tap = site->home;

	if (hist_site_is_own(site))
		return hist_own_listen(site, error);
	if (list_empty(&site->listeners)) {
		if (tap->way)
			tap->way->stop(tap);
		tap->way = NULL;
		return 0;
	}
	if (!error)
		return 0;
	if (!tap->way)
		return start(tap, error);
	/* To change the way now would drop or double some events of the older triggers. */
	if (!tap->way->suits(tap))
		return hist_fail(error, -EBUSY, "_val",
				 "A trigger that names this field must be the event's first");
	return 0;
}

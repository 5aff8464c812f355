// SPDX-License-Identifier: GPL-2.0
/* Makes a definition an event of the tracing core, finds it, and removes it. */
#include <linux/module.h>
#include <linux/slab.h>

#include "emit.h"
#include "event.h"
#include "format.h"

static_assert(sizeof(struct trace_entry) == SYNTH_HEADER_SIZE);
static_assert(SYNTH_STRING_SLOT_SIZE == MAX_FILTER_STR_VAL);
static_assert(SYNTH_MAX_FRAMES == HIST_STACKTRACE_DEPTH);

/**
 * synth_def_of - get the definition behind an event
 * @call: any event
 *
 * Return: the definition, or NULL if the event is not synthetic.
 */
struct synth_def *synth_def_of(struct trace_event_call *call)
{
	return call->event.funcs == &synth_print_functions ? call->data : NULL;
}

/**
 * synth_find - look an event up
 * @name: its name
 *
 * Return: the event, valid while event_mutex stays held, or NULL.
 */
struct synth_event *synth_find(struct synth_word name)
{
	struct trace_event_call *call;

	lockdep_assert_held(&event_mutex);
	list_for_each_entry(call, &ftrace_events, list) {
		struct synth_def *def = synth_def_of(call);

		if (def && synth_word_is(name, def->name))
			return def->event;
	}
	return NULL;
}

/**
 * synth_get - hold an event, so that it cannot be removed
 * @name: its name
 *
 * Context: event_mutex is held.
 * Return: its definition, or NULL if there is no such event.
 */
struct synth_def *synth_get(const char *name)
{
	struct synth_event *event = synth_find((struct synth_word){ name, strlen(name) });

	if (!event)
		return NULL;
	event->holders++;
	return event->def;
}

/**
 * synth_put - undo synth_get()
 * @def: what that returned
 *
 * Context: event_mutex is held. By the time it is released, no CPU may still be
 * in a synth_emit() that relied on this hold.
 */
void synth_put(struct synth_def *def)
{
	lockdep_assert_held(&event_mutex);
	if (!WARN_ON_ONCE(!def->event->holders))
		def->event->holders--;
}

static int synth_define_fields(struct trace_event_call *call)
{
	static const int filter_types[] = {
		[SYNTH_NUMBER]		= FILTER_OTHER,
		[SYNTH_STRING]		= FILTER_STATIC_STRING,
		[SYNTH_DYN_STRING]	= FILTER_DYN_STRING,
		[SYNTH_STACK]		= FILTER_STACKTRACE,
	};
	const struct synth_def *def = call->data;
	int err = 0;

	for (unsigned int i = 0; i < def->nr_fields && !err; i++) {
		const struct synth_def_field *field = &def->fields[i];

		err = trace_define_field(call, field->type, field->name, field->offset,
					 field->size, field->is_signed, filter_types[field->kind]);
	}
	return err;
}

static struct trace_event_fields synth_fields[] = {
	{ .type = TRACE_FUNCTION_TYPE, .define_fields = synth_define_fields },
	{}
};

static int synth_listen(struct synth_event *event, enum trace_reg request, void *data)
{
	int err;

	if (!try_module_get(event->owner))
		return -EBUSY;
	err = trace_event_reg(&event->call, request, data);
	if (err)
		module_put(event->owner);
	return err;
}

static int synth_reg(struct trace_event_call *call, enum trace_reg request, void *data)
{
	struct synth_event *event = container_of(call, struct synth_event, call);

	switch (request) {
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_REGISTER:
		if (!synth_perf_fits(event->def->fixed_size))
			return -E2BIG;
		fallthrough;
#endif
	case TRACE_REG_REGISTER:
		return synth_listen(event, request, data);
#ifdef CONFIG_PERF_EVENTS
	case TRACE_REG_PERF_UNREGISTER:
#endif
	case TRACE_REG_UNREGISTER:
		trace_event_reg(call, request, data);
		module_put(event->owner);
		return 0;
	default:
		return 0;
	}
}

static void synth_describe(struct synth_event *event, struct synth_def *def)
{
	event->def = def;
	event->tracepoint.name = def->name;
	def->event = event;

	event->class.system = SYNTH_SYSTEM;
	event->class.reg = synth_reg;
	event->class.probe = synth_emit_to_file;
#ifdef CONFIG_PERF_EVENTS
	event->class.perf_probe = synth_emit_to_perf;
#endif
	event->class.fields_array = synth_fields;
	INIT_LIST_HEAD(&event->class.fields);

	event->call.class = &event->class;
	event->call.tp = &event->tracepoint;
	event->call.flags = TRACE_EVENT_FL_TRACEPOINT | TRACE_EVENT_FL_DYNAMIC;
	event->call.event.funcs = &synth_print_functions;
	event->call.data = def;
}

/*
 * The core does not tell when it ran out of memory for an event's folder or
 * fields. What is left then has no files, or a format that lacks fields. An
 * instance that was made for chosen systems only need not have the event.
 */
static bool synth_is_whole(struct synth_event *event)
{
	struct trace_array *tr;

	list_for_each_entry(tr, &ftrace_trace_arrays, list)
		if (!tr->system_names && !__find_event_file(tr, SYNTH_SYSTEM, event->def->name))
			return false;
	return list_count_nodes(&event->class.fields) == event->def->nr_fields;
}

static int synth_publish(struct synth_event *event)
{
	int err;

	if (!register_trace_event(&event->call.event))
		return -ENODEV;
	err = trace_add_event_call(&event->call);
	if (err) {
		unregister_trace_event(&event->call.event);
		return err;
	}
	if (!synth_is_whole(event) && !trace_remove_event_call(&event->call))
		return -ENOMEM;
	return 0;
}

/**
 * synth_register - make an event
 * @def: its definition, which on success belongs to the event
 * @ops: how dynamic_events shows and removes it
 * @owner: the module that asks, or NULL
 *
 * Return: 0, or a negative errno with nothing left behind.
 */
int synth_register(struct synth_def *def, struct dyn_event_operations *ops, struct module *owner)
{
	struct synth_event *event __free(kfree) = kzalloc(sizeof(*event), GFP_KERNEL);
	char *format __free(kfree) = synth_print_format(def);
	int err;

	if (!event || !format)
		return -ENOMEM;
	synth_describe(event, def);
	event->owner = owner;
	event->call.print_fmt = format;
	err = synth_publish(event);
	if (err)
		return err;

	dyn_event_init(&event->dyn, ops);
	dyn_event_add(&event->dyn, &event->call);
	format = NULL;
	event = NULL;
	return 0;
}

/**
 * synth_unregister - remove an event and free it
 * @event: the event
 *
 * Return: 0, or -EBUSY if it is held, enabled, probed or open in perf.
 */
int synth_unregister(struct synth_event *event)
{
	int err;

	if (event->holders || trace_event_dyn_busy(&event->call))
		return -EBUSY;
	err = trace_remove_event_call(&event->call);
	if (err)
		return err;

	dyn_event_remove(&event->dyn);
	kfree(event->call.print_fmt);
	kfree(event->def);
	kfree(event);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * How kernel code emits a synthetic event: all at once, or field by field. The
 * caller names one instance, by a file from trace_get_event_file(). perf belongs
 * to no instance, and sees the event whether or not that one has it enabled.
 */
#include <linux/export.h>
#include <linux/stdarg.h>
#include <linux/uaccess.h>

#include "../hist/hook.h"
#include "emit.h"
#include "event.h"

static void store_foreign_string(char *slot, unsigned long address)
{
	long copied;

	if (IS_ENABLED(CONFIG_ARCH_HAS_NON_OVERLAPPING_ADDRESS_SPACE) && address < TASK_SIZE)
		copied = strncpy_from_user_nofault(slot, (const void __user *)address,
						   SYNTH_STRING_SLOT_SIZE);
	else
		copied = strncpy_from_kernel_nofault(slot, (const void *)address,
						     SYNTH_STRING_SLOT_SIZE);
	if (copied < 0)
		strscpy_pad(slot, FAULT_STRING, SYNTH_STRING_SLOT_SIZE);
}

static bool is_enabled(struct trace_event_file *file)
{
	return READ_ONCE(file->flags) & EVENT_FILE_FL_ENABLED;
}

static bool has_listener(struct trace_event_file *file)
{
	guard(preempt_notrace)();
	return is_enabled(file) || synth_perf_listens(file->event_call);
}

/**
 * synth_event_trace_array - emit an event from an array of values
 * @file: the event in some instance
 * @vals: one for each field, in order. A string is a pointer to its text, and a
 *	stack one to unsigned longs: the number of frames, then the frames; or NULL.
 * @n_vals: how many
 *
 * Context: any.
 * Return: 0, also if nobody listens; -EINVAL if @n_vals is not the number of
 * fields or the ring buffer did not take the record.
 */
int synth_event_trace_array(struct trace_event_file *file, u64 *vals, unsigned int n_vals)
{
	struct trace_event_call *call = file->event_call;
	const struct synth_def *def = synth_def_of(call);
	struct synth_values values;

	if (!def)
		return -EINVAL;
	if (!has_listener(file))
		return 0;
	if (n_vals != def->nr_fields || !synth_measure(&values, def, vals))
		return -EINVAL;
	values.copy_foreign = store_foreign_string;

	scoped_guard(preempt_notrace) {
		if (synth_perf_listens(call))
			synth_perf_write(call, &values);
	}
	return is_enabled(file) && synth_write(file, &values) ? -EINVAL : 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_array);

/**
 * synth_event_trace - emit an event from arguments
 * @file: the event in some instance
 * @n_vals: how many arguments follow
 * @...: a u64 for each field, as for synth_event_trace_array()
 *
 * Context: any.
 * Return: as synth_event_trace_array().
 */
int synth_event_trace(struct trace_event_file *file, unsigned int n_vals, ...)
{
	u64 vals[SYNTH_MAX_FIELDS];
	va_list list;

	va_start(list, n_vals);
	for (unsigned int i = 0; i < n_vals && i < SYNTH_MAX_FIELDS; i++)
		vals[i] = va_arg(list, u64);
	va_end(list);
	return synth_event_trace_array(file, vals, n_vals);
}
EXPORT_SYMBOL_GPL(synth_event_trace);

/*
 * Between start and end, @entry of the state is the record, and @buffer is
 * nested. The record lies in the ring buffer if @fbuffer.event is set. If not,
 * it is in perf's buffer, with @fbuffer.regs and @n_u64 to give that back.
 */
static int synth_open_record(struct trace_event_file *file, struct synth_event_trace_state *state)
{
	bool recorded = is_enabled(file) && !trace_trigger_soft_disabled(file);
	const struct synth_def *def = state->event->def;
	int context = 0;

	/* Compatibility: modules know this errno, and it never reaches user space. */
	if (recorded && def->has_dynamic)
		return -ENOTSUPP;
	/* Scratch space is a stack, but the caller may end two records in either order. */
	if (recorded)
		state->entry = trace_event_ring_reserve(&state->fbuffer, file, def->fixed_size);
	if (!state->entry && !def->has_dynamic && synth_perf_listens(file->event_call)) {
		state->entry = synth_perf_begin(def->fixed_size, &state->fbuffer.regs, &context);
		state->n_u64 = context;
	}
	return recorded && !state->entry ? -EINVAL : 0;
}

/**
 * synth_event_trace_start - begin to emit an event field by field
 * @file: the event in some instance
 * @state: set up here
 *
 * Set fields with either synth_event_add_next_val() or synth_event_add_val();
 * those left out are zero. Do not sleep until synth_event_trace_end(), which
 * must follow if this returns 0 and does no harm otherwise.
 *
 * Context: any.
 * Return: 0, also if nobody listens; -ENOTSUPP if the event has a dynamic string
 * or a stack; -EINVAL if the ring buffer did not take the record.
 */
int synth_event_trace_start(struct trace_event_file *file, struct synth_event_trace_state *state)
{
	const struct synth_def *def = synth_def_of(file->event_call);
	int err;

	if (!state)
		return -EINVAL;
	*state = (struct synth_event_trace_state){ .disabled = true };
	if (!def)
		return -EINVAL;
	state->event = def->event;
	state->buffer = file->tr->array_buffer.buffer;

	ring_buffer_nest_start(state->buffer);
	err = synth_open_record(file, state);
	if (!state->entry) {
		ring_buffer_nest_end(state->buffer);
		return err;
	}
	synth_clear(state->entry, def->fixed_size);
	state->disabled = false;
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_start);

static int synth_set_field(struct synth_event_trace_state *state, unsigned int index, u64 val)
{
	const struct synth_def *def = state->event->def;
	const struct synth_def_field *field = def->fields + index;

	if (index >= def->nr_fields || (field->kind == SYNTH_STRING && !val))
		return -EINVAL;
	if (field->kind == SYNTH_NUMBER)
		*(u64 *)((void *)state->entry + field->offset) = synth_number_slot(field, val);
	else
		store_foreign_string((void *)state->entry + field->offset, val);
	return 0;
}

/**
 * synth_event_add_next_val - set the next field of an event being emitted
 * @val: the value, as for synth_event_trace_array()
 * @state: from synth_event_trace_start()
 *
 * Return: 0, or -EINVAL past the last field, for a NULL string, or after
 * synth_event_add_val().
 */
int synth_event_add_next_val(u64 val, struct synth_event_trace_state *state)
{
	if (!state || state->add_name)
		return -EINVAL;
	state->add_next = true;
	if (state->disabled)
		return 0;
	return synth_set_field(state, state->cur_field++, val);
}
EXPORT_SYMBOL_GPL(synth_event_add_next_val);

/**
 * synth_event_add_val - set a field of an event being emitted, by its name
 * @field_name: the name
 * @val: the value, as for synth_event_trace_array()
 * @state: from synth_event_trace_start()
 *
 * Return: 0, or -EINVAL for an unknown name, for a NULL string, or after
 * synth_event_add_next_val().
 */
int synth_event_add_val(const char *field_name, u64 val, struct synth_event_trace_state *state)
{
	const struct synth_def *def;

	if (!field_name)
		return synth_event_add_next_val(val, state);
	if (!state || state->add_next)
		return -EINVAL;
	state->add_name = true;
	if (state->disabled)
		return 0;

	def = state->event->def;
	for (unsigned int i = 0; i < def->nr_fields; i++)
		if (!strcmp(def->fields[i].name, field_name))
			return synth_set_field(state, i, val);
	return -EINVAL;
}
EXPORT_SYMBOL_GPL(synth_event_add_val);

static void synth_copy_to_perf(struct trace_event_call *call, const void *record, unsigned int size)
{
	struct pt_regs *regs;
	int context;
	void *copy;

	copy = synth_perf_listens(call) ? synth_perf_begin(size, &regs, &context) : NULL;
	if (copy)
		synth_perf_end(call, memcpy(copy, record, size), size, regs, context);
}

/**
 * synth_event_trace_end - finish emitting an event field by field
 * @state: from synth_event_trace_start()
 *
 * Return: 0, or -EINVAL if @state is NULL.
 */
int synth_event_trace_end(struct synth_event_trace_state *state)
{
	struct trace_event_call *call;
	unsigned int size;

	if (!state)
		return -EINVAL;
	if (state->disabled)
		return 0;

	call = &state->event->call;
	size = state->event->def->fixed_size;
	if (state->fbuffer.event) {
		synth_copy_to_perf(call, state->entry, size);
		trace_event_buffer_commit(&state->fbuffer);
	} else {
		synth_perf_end(call, state->entry, size, state->fbuffer.regs, state->n_u64);
	}
	ring_buffer_nest_end(state->buffer);
	state->disabled = true;
	return 0;
}
EXPORT_SYMBOL_GPL(synth_event_trace_end);

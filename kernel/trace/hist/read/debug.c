// SPDX-License-Identifier: GPL-2.0
/* The hist_debug file: a trigger's memory, and a listing of its program. */
#include <linux/seq_file.h>

#include "../core/env.h"
#include "copy.h"

static const char *const op_names[] = {
	[HIST_OP_QUICK_LOAD] = "load",
	[HIST_OP_NAME] = "name",
	[HIST_OP_SHORT_NAME] = "short_name",
	[HIST_OP_COPY_STRING] = "copy_string",
	[HIST_OP_SUBTRACT] = "subtract",
	[HIST_OP_COPY] = "copy",
	[HIST_OP_LOG2] = "log2",
	[HIST_OP_STRING] = "string",
	[HIST_OP_ADD] = "add",
	[HIST_OP_MULTIPLY] = "multiply",
	[HIST_OP_DIVIDE] = "divide",
	[HIST_OP_NEGATE] = "negate",
	[HIST_OP_MIN] = "min",
	[HIST_OP_MAX] = "max",
	[HIST_OP_LOGLIN] = "loglin",
	[HIST_OP_BUCKET] = "bucket",
	[HIST_OP_SET] = "set",
	[HIST_OP_COPY_WORDS] = "copy_words",
	[HIST_OP_LOAD] = "load",
	[HIST_OP_LOCATED_STRING] = "located_string",
	[HIST_OP_LOCATED_STACK] = "located_stack",
	[HIST_OP_UNWIND] = "unwind",
	[HIST_OP_UNWIND_USER] = "unwind_user",
	[HIST_OP_COMM] = "comm",
	[HIST_OP_CPU] = "cpu",
	[HIST_OP_TGID] = "tgid",
	[HIST_OP_CGROUP] = "cgroup",
};

static void print_steps(struct seq_file *m, const struct hist_step *step)
{
	for (; step && step->op != HIST_OP_END; step++) {
		if (step->op == HIST_OP_CALL || step->op == HIST_OP_EVENT_CALL)
			seq_printf(m, "  r%u = call %s a=%u\n", step->to,
				   step->call->function->name, step->a);
		else if (step->op == HIST_OP_TIME)
			seq_printf(m, "  r%u = time\n", step->to);
		else
			seq_printf(m, "  r%u = %s a=%u b=%u number=%#llx\n", step->to,
				   op_names[step->op], step->a, step->b, step->number);
	}
}

static void print_memory(struct seq_file *m, const struct hist *hist)
{
	const struct hist_layout *layout = &hist->spec->layout;

	seq_printf(m, "tally: %llu bytes, %u parts for each CPU\n",
		   hist_tally_bytes(layout, hist->tally->table.limit), hist->tally->shard_mask + 1);
	if (hist->store)
		seq_printf(m, "store: %llu bytes, %u readers\n", hist_store_bytes(layout),
			   hist->readers);
	for (unsigned int i = 0; i < hist->spec->syntax.nr_vars; i++)
		seq_printf(m, "variable %s: %s\n", hist->spec->vars[i].name,
			   hist->spec->vars[i].term->type.name);
}

/**
 * hist_print_program - print the engine's view of a trigger
 * @m: where to
 * @trigger: the trigger
 */
void hist_print_program(struct seq_file *m, const struct hist_trigger *trigger)
{
	const struct hist_program *program = &trigger->program;
	const struct hist_fetch *fetch;

	seq_puts(m, "# event histogram\n#\n# trigger info: ");
	hist_print_trigger(m, hist_spec_of(trigger), trigger->filter, hist_site_paused(trigger));
	seq_puts(m, "#\n\n");
	print_memory(m, program->hist);

	seq_printf(m, "program: %zu bytes of registers\n", program->regs_bytes);
	for (unsigned int i = 0; program->guards[i].steps; i++) {
		print_steps(m, program->guards[i].steps);
		seq_printf(m, "  %sr%u)\n", hist_guard_words[program->guards[i].wants_zero],
			   program->guards[i].value);
	}
	print_steps(m, program->key_steps);
	for (fetch = program->fetches; fetch < program->fetches_end; fetch++)
		seq_printf(m, "  r%u = fetch needs=%#x consumes=%#x\n", fetch->to,
			   fetch->claim.needs, fetch->claim.consumes);
	if (program->timer.reads)
		seq_printf(m, "  r%u = time, r%u = time - r%u\n", program->timer.now,
			   program->timer.elapsed, program->timer.since);
	print_steps(m, program->value_steps);
	if (program->tested_bits)
		seq_printf(m, "  nonnegative(r%u)\n", program->tested);
	if (program->has_rows)
		seq_printf(m, "  count by the %u words at r0\n",
			   program->inputs.layout->shape.words);
	if (program->hist->store)
		seq_printf(m, "  store r%u\n", program->payload);
	for (u32 i = 0; i < hist_spec_of(trigger)->syntax.nr_actions; i++) {
		print_steps(m, program->actions[i].steps);
		seq_printf(m, "  %s r%u\n", hist_spec_of(trigger)->actions[i].syntax->verb,
			   program->actions[i].args);
	}
	seq_putc(m, '\n');
}

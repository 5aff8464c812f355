// SPDX-License-Identifier: GPL-2.0
/* Compiles a histogram, for one of the events that feed it. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/hist.h"
#include "../run/run.h"
#include "compile.h"
#include "compiler.h"

/* Most events may fail a guard, so each loads only its own fields. */
static void compile_guards(struct hist_compiler *compiler)
{
	const struct hist_spec *spec = compiler->spec;

	compiler->lazy = true;
	for (unsigned int i = 0; i < spec->syntax.nr_guards; i++) {
		struct hist_guard_code *code = &compiler->program->guards[i];
		const struct hist_term *term = spec->guards[i];

		code->wants_zero = spec->syntax.guards[i].wants_zero;
		code->value = hist_compile_value(compiler, term);
		if (term->function && term->nr_args == 1 && compiler->loads.count == 1 &&
		    compiler->steps.count == 1)
			code->call = compiler->steps.steps->call;
		code->steps = hist_end_steps(compiler);
	}
	compiler->lazy = false;
}

static bool is_tail(const struct hist_shape *shape, unsigned int flat_at)
{
	return shape->tail_words && flat_at == shape->tail_at;
}

/* Returns where the packed form of a key has the part that is at @flat_at in the flat form. */
static unsigned int packed_at(const struct hist_shape *shape, unsigned int flat_at)
{
	if (is_tail(shape, flat_at))
		return shape->words - shape->tail_words;
	return flat_at > shape->tail_at ? flat_at - shape->tail_words : flat_at;
}

/* Has a key put in the registers from @first on, in its packed form. Returns its shape. */
static struct hist_shape compile_key(struct hist_compiler *compiler,
				     const struct hist_term *const *keys, unsigned int count,
				     u16 first)
{
	u16 key_at[HIST_MAX_ROW_KEYS];
	struct hist_shape shape = hist_shape_keys(keys, count, key_at);

	hist_take_registers(compiler, first ? shape.words : 0);
	for (unsigned int i = 0; i < count; i++)
		hist_compile_key(compiler, keys[i], first + packed_at(&shape, key_at[i]),
				 !is_tail(&shape, key_at[i]));
	return shape;
}

/* Returns the register at which the fetches leave the packed key of by(), or 0 if they do not. */
static u16 find_fetched_key(struct hist_compiler *compiler)
{
	const struct hist_spec *spec = compiler->spec;
	const struct hist_shape *shape = &spec->layout.shape;
	int first = 0;

	for (unsigned int i = 0; i < spec->syntax.nr_keys; i++) {
		const struct hist_term *key = spec->keys[i];
		unsigned int at = spec->layout.key_at[i];
		int start;

		if (key->kind != HIST_READ_VAR || hist_modifiers[key->mod].role == HIST_GROUPS ||
		    hist_is_long_string(key) != is_tail(shape, at))
			return 0;
		start = hist_compile_value(compiler, key) - packed_at(shape, at);
		if (start < spec->layout.trackers_at || (i && start != first))
			return 0;
		first = start;
	}
	return first;
}

static void compile_first_key(struct hist_compiler *compiler)
{
	const struct hist_spec *spec = compiler->spec;
	unsigned int pair_keys = spec->syntax.nr_pair_keys;
	struct hist_program *program = compiler->program;

	program->key_at = pair_keys ? compiler->registers : 0;
	/* With nothing to fetch, the key that pairs is not worked out. */
	compiler->lazy = pair_keys && !spec->nr_sources;
	program->shape = compile_key(compiler, pair_keys ? spec->pair_keys : spec->keys,
				     pair_keys ?: spec->syntax.nr_keys, program->key_at);
	compiler->lazy = false;
	program->key_is_field = compiler->loads.count == 1 && !compiler->steps.count;
	/* Where nothing comes between the key and the values, one list of steps does for both. */
	if (program->key_is_field || program->store || spec->nr_sources || pair_keys)
		program->key_steps = hist_end_steps(compiler);
}

static void compile_fetch(struct hist_compiler *compiler, struct hist_fetch *fetch,
			  const struct hist_source *source)
{
	const struct hist_layout *layout = &source->hist->spec->layout;
	const struct hist_shape *mine = &compiler->program->shape;

	fetch->store = source->hist->store;
	fetch->claim = (struct hist_claim){ source->needs, source->consumes, source->paired_with };
	fetch->shape = layout->shape;
	fetch->nested = layout->nested;
	fetch->same_key = !layout->nested && !memcmp(mine, &layout->shape, sizeof(*mine));
	fetch->to = hist_take_registers(compiler, layout->payload_words + layout->nested);
	compiler->program->nests |= layout->nested;
	if (!fetch->same_key)
		fetch->work = hist_take_registers(compiler, layout->shape.words +
							    max(layout->shape.words, mine->words));
	compiler->source_at[source - compiler->spec->sources] = fetch->to;
}

/* Each field histogram comes right after the source that it is paired with. */
static int compile_fetches(struct hist_compiler *compiler)
{
	const struct hist_source *first = compiler->spec->sources, *source, *field_hist;
	const struct hist_source *end = first + compiler->spec->nr_sources;
	struct hist_fetch *fetch = hist_pool_alloc(compiler->pool, (end - first) * sizeof(*fetch));

	if (!fetch)
		return -ENOMEM;
	compiler->program->fetches = fetch;
	compiler->program->fetches_end = fetch + (end - first);
	for (source = first; source < end; source++) {
		if (!source->paired_with)
			compile_fetch(compiler, fetch++, source);
		for (field_hist = first; field_hist < end; field_hist++) {
			if (field_hist->paired_with == source)
				compile_fetch(compiler, fetch++, field_hist);
		}
	}
	return 0;
}

static void compile_inputs(struct hist_compiler *compiler, struct hist_aggregate_inputs *inputs)
{
	const struct hist_layout *layout = &compiler->spec->layout;

	inputs->layout = layout;
	for (unsigned int i = 0; i < layout->nr_aggregates; i++) {
		const struct hist_aggregate *aggregate = &layout->aggregates[i];
		u16 from = hist_compile_value(compiler, compiler->spec->values[aggregate->value]);

		if (aggregate->kind == HIST_SKETCH)
			inputs->sketched[i] = from;
		else
			inputs->from[i - layout->nr_sketches] = from;
		if (aggregate->kind == HIST_EXTREME)
			inputs->flips[inputs->extremes++] = aggregate->flip;
		inputs->sums += aggregate->kind == HIST_SUM;
		inputs->wide_sums += aggregate->kind == HIST_WIDE_SUM;
	}
	inputs->has_values = layout->nr_aggregates;
	inputs->only_sums = inputs->sums == layout->nr_aggregates;
	inputs->is_summary = layout->nr_sketches == 1 && !inputs->wide_sums &&
			     inputs->sums && inputs->from[0] == inputs->sketched[0] &&
			     inputs->extremes && inputs->from[inputs->sums] == inputs->sketched[0];
	inputs->has_more = inputs->sums + inputs->extremes > 2;
}

static void compile_values(struct hist_compiler *compiler)
{
	const struct hist_spec *spec = compiler->spec;
	const struct hist_layout *layout = &spec->layout;
	struct hist_program *program = compiler->program;

	compiler->may_time = program->store || spec->nr_sources;
	program->nests |= layout->nested;
	if (layout->nested)
		program->nest_key = hist_take_registers(compiler, 1 + layout->shape.words);
	program->payload = hist_take_registers(compiler, layout->payload_words);
	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		unsigned int var = spec->var_order[i];

		hist_compile_into(compiler, spec->vars[var].term,
				  program->payload + layout->var_at[var]);
	}
	compile_inputs(compiler, &program->inputs);
	if (spec->nonnegative) {
		program->tested = hist_compile_value(compiler, spec->nonnegative);
		program->tested_bits = BIT_ULL(63);
	}
	if (program->key_at)
		program->row_key_at = find_fetched_key(compiler);
	if (program->key_at && !program->row_key_at)
		compile_key(compiler, spec->keys, spec->syntax.nr_keys, 0);
	if (program->key_steps)
		program->value_steps = hist_end_steps(compiler);
	else
		program->key_steps = hist_end_steps(compiler);
	compiler->may_time = false;
}

static u16 compile_saved(struct hist_compiler *compiler, const struct hist_action *action)
{
	u16 first = hist_take_registers(compiler, compiler->spec->layout.saved_words), at = first;

	for (unsigned int i = 0; i < action->syntax->nr_params; i++) {
		hist_compile_into(compiler, action->params[i], at);
		at += hist_term_words(action->params[i]);
	}
	return first;
}

static unsigned int record_words(const struct hist_spec *spec)
{
	unsigned int words = 0;

	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++)
		words = max(words, hist_record_words(&spec->actions[i]));
	return words;
}

static int compile_actions(struct hist_compiler *compiler)
{
	const struct hist_spec *spec = compiler->spec;
	unsigned int count = spec->syntax.nr_actions;
	struct hist_action_code *code = hist_pool_alloc(compiler->pool, count * sizeof(*code));

	if (!code)
		return -ENOMEM;
	if (!count)
		return 0;
	compiler->program->actions = code;
	compiler->program->actions_end = code + count;
	compiler->record = hist_take_registers(compiler, record_words(spec));
	/* The next action overwrites the record, so none may use what another has loaded. */
	compiler->lazy = true;
	code[count - 1].is_last = true;
	for (unsigned int i = 0; i < count; i++, code++) {
		const struct hist_action *action = &spec->actions[i];

		code->tracks = action->subject;
		code->kind = action->syntax->kind;
		code->synth = action->synth;
		if (code->tracks) {
			code->rule = hist_rule_of(action);
			code->saves_maximum = code->kind == HIST_SAVE && code->rule == HIST_GREATER;
			code->subject = hist_compile_value(compiler, action->subject);
			code->word = spec->layout.trackers_at + i;
		}
		code->args = code->kind == HIST_SAVE ? compile_saved(compiler, action) :
						       compiler->record;
		if (action->synth)
			hist_compile_record(compiler, action);
		code->steps = hist_end_steps(compiler);
	}
	return 0;
}

/**
 * hist_compile - make a trigger's program
 * @trigger: has its site and its spec. It needs hist_release_calls(), also after a refusal.
 * @hist: what it is to feed
 * @error: gets the cause of a refusal
 *
 * Return: 0 or a negative errno.
 */
int hist_compile(struct hist_trigger *trigger, struct hist *hist, struct hist_error *error)
{
	struct hist_program *program = &trigger->program;
	struct hist_compiler compiler = {
		program, trigger->spec, trigger->site, &trigger->pool, .time = -1,
	};

	program->hist = hist;
	program->has_rows = !trigger->spec->syntax.no_rows;
	program->store = hist->store;
	/* The key and its label come first. */
	hist_take_registers(&compiler, hist->spec->layout.trackers_at);
	compile_guards(&compiler);
	compile_first_key(&compiler);
	if (compile_fetches(&compiler))
		return -ENOMEM;
	compile_values(&compiler);
	if (compile_actions(&compiler) || trigger->pool.failed)
		return -ENOMEM;
	program->regs_bytes = compiler.registers * sizeof(u64);
	hist_choose_run(program);

	if (compiler.refusing)
		return hist_fail(error, compiler.refusal, compiler.refusing,
				 "This function could not be set up");
	if (compiler.missing)
		return hist_refuse(error, compiler.missing,
				   "The histogram of this name uses a field that differs on this event");
	if (program->regs_bytes - record_words(trigger->spec) * sizeof(u64) > HIST_MAX_REGS_BYTES)
		return hist_refuse(error, NULL,
				   "The variables that a trigger sets and reads have at most "
				   HIST_LIMIT(MAX_REGS_BYTES) " bytes");
	return 0;
}

/**
 * hist_release_calls - put the state of each function that a program calls
 * @program: no event runs it any more
 */
void hist_release_calls(const struct hist_program *program)
{
	for (const struct hist_call *call = program->last_call; call; call = call->previous) {
		if (call->function->put)
			call->function->put(call->state);
	}
}

// SPDX-License-Identifier: GPL-2.0
/* Compiles terms to steps. No register is written twice for one event, but for those of records. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/field.h"
#include "../core/hist.h"
#include "compiler.h"

static void append(struct hist_pool *pool, struct hist_step_list *list, struct hist_step step)
{
	if (list->count + 1 >= list->room) {
		unsigned int room = 2 * list->room + 4;
		struct hist_step *steps = hist_pool_alloc(pool, room * sizeof(step));

		if (!steps)
			return;
		for (unsigned int i = 0; i < list->count; i++)
			steps[i] = list->steps[i];
		list->steps = steps;
		list->room = room;
	}
	list->steps[list->count++] = step;
}

/**
 * hist_add_step - add to the list that is being written
 * @compiler: the state
 * @step: the step
 */
void hist_add_step(struct hist_compiler *compiler, struct hist_step step)
{
	append(compiler->pool, &compiler->steps, step);
}

/**
 * hist_end_steps - finish the list that is being written, and start another
 * @compiler: the state
 *
 * Return: the list, or NULL if it is empty.
 */
const struct hist_step *hist_end_steps(struct hist_compiler *compiler)
{
	struct hist_step_list list = compiler->loads;

	for (unsigned int i = 0; i < compiler->steps.count; i++)
		append(compiler->pool, &list, compiler->steps.steps[i]);
	compiler->loads = (struct hist_step_list){};
	compiler->steps = (struct hist_step_list){};
	return list.steps;
}

/* Each event that shares a named histogram has the field in a place of its own. */
static unsigned int offset_of(struct hist_compiler *compiler, const struct hist_field *field)
{
	struct hist_field here;

	if (!hist_named_field(compiler->pool, compiler->site, field->name, &here) &&
	    hist_same_field(field, &here) && field->origin == here.origin)
		return here.offset;
	compiler->missing = field->name;
	return 0;
}

/* The window ends with the field, and so stays in the record, which has eight bytes or more. */
static struct hist_step load_of(struct hist_compiler *compiler, const struct hist_field *field)
{
	unsigned int offset = offset_of(compiler, field), size = field->type.size;
	unsigned int window = max_t(unsigned int, offset + size, sizeof(u64)) - sizeof(u64);
	unsigned int before = (offset - window) * BITS_PER_BYTE, bits = size * BITS_PER_BYTE;

	return (struct hist_step){
		.op = HIST_OP_LOAD,
		.a = window,
		.left = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? before : 64 - before - bits,
		.right = 64 - bits,
		.number = U64_MAX >> (field->type.is_signed ? 0 : 64 - bits),
	};
}

/* Turns a %HIST_OP_STRING of one or two words into a step that has no loop. */
static void shorten_string(struct hist_step *step)
{
	unsigned int words = step->b / sizeof(u64) + 1, rest = step->b % sizeof(u64);
	unsigned int end = step->a + step->b;

	if (words > 2 || words != step->number || !rest || end < sizeof(u64))
		return;
	step->op = words == 1 ? HIST_OP_SHORT_NAME : HIST_OP_NAME;
	step->right = (sizeof(u64) - rest) * BITS_PER_BYTE;
	*(words == 1 ? &step->a : &step->base) = end - sizeof(u64);
}

static void put_string(struct hist_compiler *compiler, const struct hist_field *field, u16 to,
		       unsigned int keep, unsigned int pad_to)
{
	struct hist_step step = { HIST_OP_COMM, .to = to, .b = keep, .number = pad_to };

	if (hist_in_record(field))
		step.a = offset_of(compiler, field);
	if (field->origin == HIST_FROM_RECORD) {
		step.op = HIST_OP_STRING;
		shorten_string(&step);
	} else if (hist_in_record(field)) {
		step.op = HIST_OP_LOCATED_STRING;
	}
	if (field->origin == HIST_FROM_RELATIVE)
		step.base = step.a + sizeof(u32);
	hist_add_step(compiler, step);
}

static void put_stack(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	struct hist_step step = { HIST_OP_UNWIND, .to = to, .number = hist_term_words(term) };

	if (term->field.origin == HIST_FROM_USER_STACK)
		step.op = HIST_OP_UNWIND_USER;
	if (hist_in_record(&term->field)) {
		step.op = HIST_OP_LOCATED_STACK;
		step.a = offset_of(compiler, &term->field);
	}
	hist_add_step(compiler, step);
}

static void read_time(struct hist_compiler *compiler, u16 to)
{
	struct hist_program *program = compiler->program;
	struct hist_step step = { HIST_OP_TIME, .to = to, .clock = &program->hist->clock };

	step.usecs = compiler->spec->usecs;
	if (compiler->may_time)
		program->timer = (struct hist_timer){
			step.usecs ? HIST_READS_USECS : HIST_READS_NSECS, to,
			.elapsed = hist_take_registers(compiler, 1),
		};
	else
		hist_add_step(compiler, step);
	if (!compiler->lazy)
		compiler->time = to;
}

static void put_load(struct hist_compiler *compiler, const struct hist_field *field, u16 to)
{
	struct hist_step step = load_of(compiler, field);

	step.to = to;
	if (!hist_loads_quickly(&step)) {
		hist_add_step(compiler, step);
		return;
	}
	step.op = HIST_OP_QUICK_LOAD;
	append(compiler->pool, &compiler->loads, step);
	if (!compiler->lazy)
		append(compiler->pool, &compiler->loaded, step);
}

static void put_number(struct hist_compiler *compiler, const struct hist_field *field, u16 to)
{
	static const u8 ops[] = {
		[HIST_FROM_CLOCK] = HIST_OP_COPY,
		[HIST_FROM_CPU] = HIST_OP_CPU,
		[HIST_FROM_TGID] = HIST_OP_TGID,
		[HIST_FROM_CGROUP] = HIST_OP_CGROUP,
		[HIST_FROM_HITCOUNT] = HIST_OP_SET,
	};
	struct hist_step step = { ops[field->origin], .to = to, .number = 1 };

	if (field->origin == HIST_FROM_RECORD) {
		put_load(compiler, field, to);
	} else if (field->origin == HIST_FROM_CLOCK && compiler->time < 0) {
		read_time(compiler, to);
	} else {
		step.a = max(compiler->time, 0);
		hist_add_step(compiler, step);
	}
}

/* Returns the register that has the field's value by now, or -1. */
static int find_register(struct hist_compiler *compiler, const struct hist_field *field)
{
	struct hist_step wanted;

	if (field->origin != HIST_FROM_RECORD)
		return field->origin == HIST_FROM_CLOCK ? compiler->time : -1;
	wanted = load_of(compiler, field);
	for (unsigned int i = 0; i < compiler->loaded.count; i++) {
		const struct hist_step *load = &compiler->loaded.steps[i];

		if (load->a == wanted.a && load->left == wanted.left &&
		    load->right == wanted.right && load->number == wanted.number)
			return load->to;
	}
	return -1;
}

/* Gives a register with the field's value, before any modifier. */
static u16 number_register(struct hist_compiler *compiler, const struct hist_field *field)
{
	int to = find_register(compiler, field);

	if (to < 0) {
		to = hist_take_registers(compiler, 1);
		put_number(compiler, field, to);
	}
	return to;
}

static bool groups(const struct hist_term *term)
{
	return hist_modifiers[term->mod].role == HIST_GROUPS;
}

static void put_group(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	static const u8 ops[] = {
		[HIST_LOG2] = HIST_OP_LOG2,
		[HIST_LOGLIN] = HIST_OP_LOGLIN,
		[HIST_BUCKETS] = HIST_OP_BUCKET,
	};
	struct hist_step step = { ops[term->mod], .to = to };

	step.is_signed = term->field.type.is_signed;
	step.a = term->kind == HIST_FIELD ? number_register(compiler, &term->field) :
					    hist_compile_value(compiler, term);
	step.number = term->width;
	hist_add_step(compiler, step);
}

/* A short string is always padded, so that a copy of its words can be a key. */
static void put_field(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	if (term->type.class == HIST_STRING)
		put_string(compiler, &term->field, to, term->type.size - 1,
			   hist_is_long_string(term) ? 0 : hist_term_words(term));
	else if (term->type.class == HIST_STACK)
		put_stack(compiler, term, to);
	else if (groups(term))
		put_group(compiler, term, to);
	else
		put_number(compiler, &term->field, to);
}

static bool is_time(const struct hist_term *term)
{
	return term->kind == HIST_FIELD && term->field.origin == HIST_FROM_CLOCK && !groups(term);
}

static void put_operation(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	struct hist_step step = { HIST_OP_NEGATE, .is_signed = term->type.is_signed, .to = to };

	if (term->sign == '-' && term->left && is_time(term->left) && compiler->time < 0 &&
	    compiler->may_time && term->right->kind == HIST_READ_VAR) {
		read_time(compiler, hist_take_registers(compiler, 1));
		compiler->program->timer.since = hist_compile_value(compiler, term->right);
		compiler->program->timer.elapsed = to;
		return;
	}
	/* To add 0 is the way to consume a variable, or to give a field another name. */
	if (term->sign == '+' && term->left && term->right->kind == HIST_CONSTANT &&
	    !term->right->number) {
		hist_compile_into(compiler, term->left, to);
		return;
	}
	step.a = hist_compile_value(compiler, term->left ?: term->right);
	if (term->left) {
		step.b = hist_compile_value(compiler, term->right);
		step.number = term->right->type.is_signed;
		step.op = term->sign == '+' ? HIST_OP_ADD : term->sign == '-' ? HIST_OP_SUBTRACT :
			  term->sign == '*' ? HIST_OP_MULTIPLY : HIST_OP_DIVIDE;
	}
	hist_add_step(compiler, step);
}

static void put_extreme(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	struct hist_step step = { HIST_OP_MAX, .is_signed = term->type.is_signed, .to = to };

	if (term->sign == '<')
		step.op = HIST_OP_MIN;
	step.a = hist_compile_value(compiler, term->args[0]);
	step.b = hist_compile_value(compiler, term->args[1]);
	hist_add_step(compiler, step);
}

/* Returns NULL after a failure, which the compiler or its pool has then noted. */
static const struct hist_call *get_call(struct hist_compiler *compiler,
					const struct hist_function *function)
{
	struct hist_call *call = hist_pool_alloc(compiler->pool, sizeof(*call));

	if (!call || compiler->refusing)
		return NULL;
	call->state = function->get ? function->get(hist_site_instance(compiler->site)) : NULL;
	if (IS_ERR(call->state)) {
		compiler->refusing = function->name;
		compiler->refusal = PTR_ERR(call->state);
		return NULL;
	}
	call->function = function;
	call->run = function->call;
	call->previous = compiler->program->last_call;
	compiler->program->last_call = call;
	return call;
}

static void put_call(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	struct hist_step step = { HIST_OP_CALL, .to = to };

	/* The arguments must be neighbours, but a single one can stay where it is. */
	if (term->nr_args == 1) {
		step.a = hist_compile_value(compiler, term->args[0]);
	} else {
		step.a = hist_take_registers(compiler, term->nr_args);
		for (unsigned int i = 0; i < term->nr_args; i++)
			hist_compile_into(compiler, term->args[i], step.a + i);
	}
	if (term->function->of_event)
		step.op = HIST_OP_EVENT_CALL;
	step.call = get_call(compiler, term->function);
	hist_add_step(compiler, step);
}

/**
 * hist_compile_into - have a term's value put in given registers
 * @compiler: the state
 * @term: the term
 * @to: the first of them
 */
void hist_compile_into(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	struct hist_step step = { HIST_OP_SET, .to = to, .number = term->number };

	switch (term->kind) {
	case HIST_FIELD:
		put_field(compiler, term, to);
		return;
	case HIST_OPERATION:
		put_operation(compiler, term, to);
		return;
	case HIST_CALL:
		if (term->function)
			put_call(compiler, term, to);
		else
			put_extreme(compiler, term, to);
		return;
	case HIST_OWN_VAR:
	case HIST_READ_VAR:
		step.a = hist_compile_value(compiler, term);
		step.b = hist_term_words(term);
		step.op = step.b > 1 ? HIST_OP_COPY_WORDS : HIST_OP_COPY;
		break;
	case HIST_CONSTANT:
		break;
	}
	hist_add_step(compiler, step);
}

/**
 * hist_compile_key - have a part of the key put in its registers
 * @compiler: the state
 * @term: that part
 * @to: the first of them
 * @padded: a string fills all of its words
 */
void hist_compile_key(struct hist_compiler *compiler, const struct hist_term *term, u16 to,
		      bool padded)
{
	struct hist_step step = { HIST_OP_COPY_STRING, .to = to };
	unsigned int words = hist_term_words(term);

	step.b = min_t(unsigned int, term->type.size, words * sizeof(u64) - 1);
	step.number = padded ? words : 0;
	if (term->kind == HIST_FIELD && term->type.class == HIST_STRING) {
		put_string(compiler, &term->field, to, step.b, step.number);
	} else if (hist_is_variable(term) && hist_is_long_string(term)) {
		step.a = hist_compile_value(compiler, term);
		hist_add_step(compiler, step);
	} else if (groups(term)) {
		put_group(compiler, term, to);
	} else {
		hist_compile_into(compiler, term, to);
	}
}

/**
 * hist_compile_value - have a term's value in some registers
 * @compiler: the state
 * @term: the term
 *
 * Return: the first of them.
 */
u16 hist_compile_value(struct hist_compiler *compiler, const struct hist_term *term)
{
	const struct hist_spec *spec = compiler->spec;
	u16 to;

	if (term->kind == HIST_OWN_VAR)
		return compiler->program->payload + spec->layout.var_at[term->var];
	if (term->kind == HIST_READ_VAR)
		return compiler->source_at[term->source] +
		       spec->sources[term->source].hist->spec->layout.var_at[term->var];
	if (term->kind == HIST_FIELD && term->type.class == HIST_NUMBER && !groups(term))
		return number_register(compiler, &term->field);
	to = hist_take_registers(compiler, hist_term_words(term));
	hist_compile_into(compiler, term, to);
	return to;
}

/**
 * hist_compile_early_copy - begin the list with a copy of a number that a register has by now
 * @compiler: the state. Its list has nothing but such copies.
 * @term: the term
 * @to: the register for the copy
 *
 * Return: whether @term is such a number.
 */
bool hist_compile_early_copy(struct hist_compiler *compiler, const struct hist_term *term, u16 to)
{
	int from = -1;

	if (term->type.class != HIST_NUMBER)
		return false;
	if (hist_is_variable(term))
		from = hist_compile_value(compiler, term);
	else if (term->kind == HIST_FIELD && !groups(term))
		from = find_register(compiler, &term->field);
	if (from >= 0)
		append(compiler->pool, &compiler->loads,
		       (struct hist_step){ HIST_OP_COPY, .to = to, .a = from });
	return from >= 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Binds calls: those of min(), max() and bit(), and those of the glue's functions. term.c
 * binds the arguments, between the two steps here.
 */
#include <linux/string.h>

#include "../core/env.h"
#include "bind.h"

static void call_bit(void *state, const u64 *args, u64 *result)
{
	*result = args[0] >> (args[1] % 64) & 1;
}

static const struct hist_function bit = { "bit", 2, HIST_TYPE_U64, .call = call_bit };

/**
 * hist_bind_callee - find the function that a call names
 * @binder: the state
 * @term: the call, which gets its function and its number of arguments
 * @node: what @term is made from
 *
 * Return: 0 or -EINVAL.
 */
int hist_bind_callee(struct hist_binder *binder, struct hist_term *term,
		     const struct hist_node *node)
{
	if (!strcmp(node->name, "min") || !strcmp(node->name, "max")) {
		term->sign = strcmp(node->name, "min") ? '>' : '<';
		term->nr_args = 2;
	} else {
		term->function = strcmp(node->name, bit.name) ? hist_function_find(node->name) :
								&bit;
		if (!term->function)
			return hist_refuse(binder->error, node->text, "No such function");
		term->nr_args = term->function->nr_args;
	}
	if (node->nr_args != term->nr_args)
		return hist_refuse(binder->error, node->text,
				   "This function takes another number of arguments");
	return 0;
}

/**
 * hist_bind_result - give a call the type of its result
 * @binder: the state
 * @term: the call, whose arguments are bound
 * @node: what @term is made from
 *
 * Return: 0 or -EINVAL.
 */
int hist_bind_result(struct hist_binder *binder, struct hist_term *term,
		     const struct hist_node *node)
{
	static const struct hist_type types[] = { HIST_TYPE_U64, HIST_TYPE_S64 };
	const struct hist_term *a = term->args[0], *b = term->args[1];

	if (term->function) {
		term->type = term->function->type;
		return 0;
	}
	if (a->usecs != b->usecs && a->kind != HIST_CONSTANT && b->kind != HIST_CONSTANT)
		return hist_refuse(binder->error, node->text,
				   "The arguments differ in unit: use .usecs on both or on neither");
	term->type = types[a->type.is_signed || b->type.is_signed];
	term->usecs = a->usecs || b->usecs;
	return 0;
}

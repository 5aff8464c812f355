// SPDX-License-Identifier: GPL-2.0
/* Binds calls: those of min() and max(), and those of the glue's functions. */
#include <linux/string.h>

#include "../core/env.h"
#include "bind.h"

/* Unlike an operator, a call does not consume a variable that is its whole argument. */
static int bind_args(struct hist_binder *binder, struct hist_term *term,
		     const struct hist_node *node)
{
	if (node->nr_args != term->nr_args)
		return hist_refuse(binder->error, node->text,
				   "This function takes another number of arguments");
	for (unsigned int i = 0; i < node->nr_args; i++) {
		const struct hist_term *arg = hist_bind_term(binder, node->args[i],
							     HIST_AS_OPERAND);

		if (IS_ERR(arg))
			return PTR_ERR(arg);
		if (arg->type.class != HIST_NUMBER)
			return hist_refuse(binder->error, node->args[i]->text,
					   "Only a number can be an argument");
		term->args[i] = arg;
	}
	return 0;
}

static int bind_extreme(struct hist_binder *binder, struct hist_term *term,
			const struct hist_node *node)
{
	static const struct hist_type types[] = { HIST_TYPE_U64, HIST_TYPE_S64 };
	const struct hist_term *a, *b;
	int err;

	term->sign = strcmp(node->name, "min") ? '>' : '<';
	term->nr_args = 2;
	err = bind_args(binder, term, node);
	if (err)
		return err;
	a = term->args[0];
	b = term->args[1];
	if (a->usecs != b->usecs && a->kind != HIST_CONSTANT && b->kind != HIST_CONSTANT)
		return hist_refuse(binder->error, node->text,
				   "The arguments differ in unit: use .usecs on both or on neither");
	term->type = types[a->type.is_signed || b->type.is_signed];
	term->usecs = a->usecs || b->usecs;
	return 0;
}

static int bind_function(struct hist_binder *binder, struct hist_term *term,
			 const struct hist_node *node)
{
	term->function = hist_function_find(node->name);
	if (!term->function)
		return hist_refuse(binder->error, node->text, "No such function");
	term->type = term->function->type;
	term->nr_args = term->function->nr_args;
	return bind_args(binder, term, node);
}

/**
 * hist_bind_call - bind a call and its arguments
 * @binder: the state
 * @node: the call
 *
 * Return: its term, or an ERR_PTR().
 */
struct hist_term *hist_bind_call(struct hist_binder *binder, const struct hist_node *node)
{
	bool is_extreme = !strcmp(node->name, "min") || !strcmp(node->name, "max");
	struct hist_term *term = hist_new_term(binder, HIST_CALL);
	int err;

	if (IS_ERR(term))
		return term;
	err = is_extreme ? bind_extreme(binder, term, node) : bind_function(binder, term, node);
	return err ? ERR_PTR(err) : term;
}

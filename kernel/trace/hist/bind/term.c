// SPDX-License-Identifier: GPL-2.0
/* Binds expressions: gives them types, and works out those that are constant. */
#include "../base/divide.h"
#include "../core/hist.h"
#include "bind.h"

static struct hist_term *bind_number(struct hist_binder *binder, const struct hist_node *node)
{
	struct hist_term *term;

	if (node->malformed)
		return hist_refuse_term(binder, node->text, "Not a number that fits in 64 bits");
	term = hist_new_term(binder, HIST_CONSTANT);
	if (!IS_ERR(term)) {
		term->type = (struct hist_type){ "u64", HIST_NUMBER, sizeof(u64) };
		term->number = node->number;
	}
	return term;
}

/* Gives the constant that @term is, or is a variable for; or NULL. */
static const struct hist_term *constant_of(const struct hist_spec *spec,
					   const struct hist_term *term)
{
	if (term->kind == HIST_READ_VAR)
		spec = spec->sources[term->source].hist->spec;
	if (term->kind == HIST_READ_VAR || term->kind == HIST_OWN_VAR)
		term = spec->vars[term->var].term;
	return term->kind == HIST_CONSTANT ? term : NULL;
}

static u64 calculate(char sign, u64 left, u64 right)
{
	switch (sign) {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return left * right;
	default:
		return hist_divide(left, right, false, false);
	}
}

static struct hist_term *bind_operand(struct hist_binder *binder, const struct hist_node *node,
				      bool consumes)
{
	struct hist_term *term = hist_bind_term(binder, node, HIST_AS_OPERAND);

	if (IS_ERR(term))
		return term;
	if (term->type.class != HIST_NUMBER)
		return hist_refuse_term(binder, node->text, "Only a number can be an operand");
	if (consumes && term->kind == HIST_READ_VAR)
		binder->spec->sources[term->source].consumes |= BIT(term->var);
	return term;
}

static int bind_binary(struct hist_binder *binder, struct hist_term *term,
		       const struct hist_node *node)
{
	const struct hist_term *left = constant_of(binder->spec, term->left);
	const struct hist_term *right = constant_of(binder->spec, term->right);

	if (!left && !right && term->left->usecs != term->right->usecs)
		return hist_refuse(binder->error, NULL,
				   "The operands differ in unit: use .usecs on both or on neither");
	if (node->sign == '/' && right && !right->number)
		return hist_fail(binder->error, -EDOM, node->right->text, "This divisor is zero");
	term->usecs |= term->left->usecs;
	if (left && right) {
		term->kind = HIST_CONSTANT;
		term->number = calculate(node->sign, left->number, right->number);
		term->left = NULL;
		term->right = NULL;
	}
	return 0;
}

static struct hist_term *bind_operator(struct hist_binder *binder, const struct hist_node *node)
{
	struct hist_term *term = hist_new_term(binder, HIST_OPERATION);
	int err;

	if (IS_ERR(term))
		return term;
	term->sign = node->sign;
	term->left = node->left ? bind_operand(binder, node->left, true) : NULL;
	if (IS_ERR(term->left))
		return ERR_CAST(term->left);
	term->right = bind_operand(binder, node->right, node->left);
	if (IS_ERR(term->right))
		return ERR_CAST(term->right);
	term->type = (term->left ?: term->right)->type;
	term->usecs = term->right->usecs;
	err = term->left ? bind_binary(binder, term, node) : 0;
	return err ? ERR_PTR(err) : term;
}

/* Unlike an operator, a call does not consume a variable that is its whole argument. */
static int bind_arguments(struct hist_binder *binder, struct hist_term *term,
			  const struct hist_node *node)
{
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

static struct hist_term *bind_call(struct hist_binder *binder, const struct hist_node *node)
{
	struct hist_term *term = hist_new_term(binder, HIST_CALL);
	int err;

	if (IS_ERR(term))
		return term;
	err = hist_bind_callee(binder, term, node) ?: bind_arguments(binder, term, node) ?:
	      hist_bind_result(binder, term, node);
	return err ? ERR_PTR(err) : term;
}

static struct hist_term *bind_reference(struct hist_binder *binder, const struct hist_node *node,
					enum hist_place place)
{
	const char *written = strchr(node->text, '$');
	struct hist_term *term;
	int err;

	if (node->modifier && hist_modifier_find(node->modifier) == HIST_NR_MODS)
		return hist_refuse_term(binder, node->modifier, "No such modifier");
	term = hist_bind_var(binder, node, NULL, written);
	if (IS_ERR(term) || !node->modifier)
		return term;
	if (place != HIST_AS_VALUE && !(place == HIST_AS_KEY && binder->spec->syntax.nr_pair_keys))
		return hist_refuse_term(binder, written,
					"A variable takes a modifier only as a value, or in by()");
	err = hist_bind_modifier(binder, term, node, place);
	return err ? ERR_PTR(err) : term;
}

/* Compatibility: a variable of this trigger that is a field or a number stands for that. */
static const struct hist_node *see_through(const struct hist_binder *binder,
					   const struct hist_node *node)
{
	int var = node->kind == HIST_NODE_VAR && !node->modifier ? hist_own_var(binder, node) : -1;
	const struct hist_node *meant = var < 0 ? NULL : binder->spec->syntax.vars[var].node;
	struct hist_node *copy;

	if (!meant || (meant->kind != HIST_NODE_FIELD && meant->kind != HIST_NODE_NUMBER))
		return node;
	copy = hist_pool_alloc(&binder->spec->pool, sizeof(*copy));
	if (!copy)
		return meant;
	*copy = *meant;
	/* A refusal points at the variable. */
	copy->text = node->text;
	return copy;
}

/**
 * hist_bind_term - bind an expression
 * @binder: the state
 * @node: the expression
 * @place: where it stands
 *
 * Return: its term, or an ERR_PTR().
 */
struct hist_term *hist_bind_term(struct hist_binder *binder, const struct hist_node *node,
				 enum hist_place place)
{
	struct hist_term *term;

	node = see_through(binder, node);
	if (node->kind == HIST_NODE_NUMBER)
		term = bind_number(binder, node);
	else if (node->kind == HIST_NODE_FIELD)
		term = hist_bind_field(binder, node, place);
	else if (node->kind == HIST_NODE_VAR)
		term = bind_reference(binder, node, place);
	else if (node->kind == HIST_NODE_CALL)
		term = bind_call(binder, node);
	else
		term = bind_operator(binder, node);
	if (!IS_ERR(term))
		hist_describe_term(&binder->spec->pool, term, node, place);
	return term;
}

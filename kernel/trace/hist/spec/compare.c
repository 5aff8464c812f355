// SPDX-License-Identifier: GPL-2.0
/* Tells whether two terms, or two histograms, are the same. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "spec.h"

/**
 * hist_same_value - whether two values of one histogram measure the same thing
 * @a: a value
 * @b: another; their modifiers play no part
 *
 * Return: true if that is sure.
 */
bool hist_same_value(const struct hist_term *a, const struct hist_term *b)
{
	if (a->kind != b->kind)
		return false;
	if (a->kind == HIST_FIELD)
		return !strcmp(a->field.name, b->field.name);
	if (a->kind == HIST_OWN_VAR || a->kind == HIST_READ_VAR)
		return a->source == b->source && a->var == b->var;
	return a == b || (a->kind == HIST_CALL && !strcmp(a->text, b->text));
}

/**
 * hist_same_field - whether two events may share a named histogram by these fields
 * @a: a field
 * @b: another; their offsets play no part
 *
 * Return: true if so.
 */
bool hist_same_field(const struct hist_field *a, const struct hist_field *b)
{
	return !strcmp(a->name, b->name) && !strcmp(a->type.name, b->type.name) &&
	       a->type.size == b->type.size && a->type.is_signed == b->type.is_signed &&
	       a->type.class == b->type.class;
}

/*
 * Compatibility: the inside of an expression and the width of a bucket play no
 * part. Sizes are compared in whole multiples of @unit, which for a key is a word.
 */
static bool same_term(const struct hist_term *a, const struct hist_term *b, unsigned int unit)
{
	return a->kind == b->kind && a->mod == b->mod && a->usecs == b->usecs &&
	       a->type.class == b->type.class && a->type.is_signed == b->type.is_signed &&
	       ALIGN(a->type.size, unit) == ALIGN(b->type.size, unit) &&
	       (a->kind != HIST_FIELD || hist_same_field(&a->field, &b->field)) &&
	       (a->kind != HIST_CALL || !strcmp(a->text, b->text)) &&
	       (a->kind != HIST_OWN_VAR || a->var == b->var);
}

static bool same_terms(const struct hist_term *const *a, const struct hist_term *const *b,
		       unsigned int count, unsigned int unit)
{
	for (unsigned int i = 0; i < count; i++) {
		if (!same_term(a[i], b[i], unit))
			return false;
	}
	return true;
}

static bool same_sort(const struct hist_sort *a, const struct hist_sort *b)
{
	return !a->term == !b->term && a->index == b->index && a->by_key == b->by_key &&
	       a->descending == b->descending;
}

static bool same_action(const struct hist_action_syntax *a, const struct hist_action_syntax *b)
{
	if (a->handler != b->handler || a->kind != b->kind || a->nr_params != b->nr_params ||
	    strcmp(a->subject, b->subject) || strcmp(a->target ?: a->verb, b->target ?: b->verb))
		return false;
	for (unsigned int i = 0; i < a->nr_params; i++) {
		if (strcmp(a->params[i]->text, b->params[i]->text))
			return false;
	}
	return true;
}

static bool same_guards(const struct hist_spec *a, const struct hist_spec *b)
{
	if (a->syntax.nr_guards != b->syntax.nr_guards)
		return false;
	for (unsigned int i = 0; i < a->syntax.nr_guards; i++) {
		if (a->syntax.guards[i].wants_zero != b->syntax.guards[i].wants_zero ||
		    strcmp(a->guards[i]->text, b->guards[i]->text))
			return false;
	}
	return true;
}

/**
 * hist_same_spec - whether a command means an existing histogram
 * @a: one of the two
 * @b: the other; their names and filters are for the caller to compare
 *
 * Return: true if so.
 */
bool hist_same_spec(const struct hist_spec *a, const struct hist_spec *b)
{
	const struct hist_syntax *x = &a->syntax, *y = &b->syntax;

	if (x->nr_keys != y->nr_keys || x->nr_values != y->nr_values || x->nr_vars != y->nr_vars ||
	    x->nr_actions != y->nr_actions || a->nr_sorts != b->nr_sorts ||
	    x->other != y->other || x->nest != y->nest || !same_guards(a, b) ||
	    !same_terms(a->keys, b->keys, x->nr_keys, sizeof(u64)) ||
	    !same_terms(a->values, b->values, x->nr_values, 1))
		return false;
	for (unsigned int i = 0; i < x->nr_vars; i++) {
		if (strcmp(a->vars[i].name, b->vars[i].name) ||
		    !same_term(a->vars[i].term, b->vars[i].term, 1))
			return false;
	}
	for (unsigned int i = 0; i < a->nr_sorts; i++) {
		if (!same_sort(&a->sorts[i], &b->sorts[i]))
			return false;
	}
	for (unsigned int i = 0; i < x->nr_actions; i++) {
		if (!same_action(x->actions[i], y->actions[i]))
			return false;
	}
	return true;
}

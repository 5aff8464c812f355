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

static bool same_texts(const struct hist_term *const *a, const struct hist_term *const *b,
		       unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (strcmp(a[i]->text, b[i]->text))
			return false;
	}
	return true;
}

/* Compares what two histograms must agree in, whatever their expressions are. */
static bool same_outline(const struct hist_spec *a, const struct hist_spec *b)
{
	const struct hist_syntax *x = &a->syntax, *y = &b->syntax;

	if (x->nr_keys != y->nr_keys || x->nr_values != y->nr_values || x->nr_vars != y->nr_vars ||
	    x->nr_actions != y->nr_actions || x->nr_pair_keys != y->nr_pair_keys ||
	    x->other != y->other || x->nest != y->nest || x->no_rows != y->no_rows ||
	    x->from_first != y->from_first)
		return false;
	for (unsigned int i = 0; i < x->nr_vars; i++) {
		if (strcmp(a->vars[i].name, b->vars[i].name))
			return false;
	}
	return true;
}

static bool same_pairing(const struct hist_spec *a, const struct hist_spec *b)
{
	unsigned int count = a->syntax.nr_pair_keys;

	return !a->nonnegative == !b->nonnegative &&
	       same_texts(&a->nonnegative, &b->nonnegative, !!a->nonnegative) &&
	       same_texts(a->pair_keys, b->pair_keys, count) &&
	       same_texts(a->keys, b->keys, count ? a->syntax.nr_keys : 0);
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

	if (!same_outline(a, b) || a->nr_sorts != b->nr_sorts || !same_guards(a, b) ||
	    !same_pairing(a, b) ||
	    !same_terms(a->keys, b->keys, x->nr_keys, sizeof(u64)) ||
	    !same_terms(a->values, b->values, x->nr_values, 1))
		return false;
	for (unsigned int i = 0; i < x->nr_vars; i++) {
		if (!same_term(a->vars[i].term, b->vars[i].term, 1))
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

static bool same_room(const struct hist_term *a, const struct hist_term *b)
{
	return a->type.class == b->type.class && hist_term_words(a) == hist_term_words(b);
}

static bool same_rooms(const struct hist_term *const *a, const struct hist_term *const *b,
		       unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		if (!same_room(a[i], b[i]) || a[i]->mod != b[i]->mod || a[i]->width != b[i]->width)
			return false;
	}
	return true;
}

/* With this, the two have the same aggregates in the same cells. */
static bool same_columns(const struct hist_spec *a, const struct hist_spec *b)
{
	for (unsigned int i = 0; i < a->syntax.nr_values; i++) {
		if (a->values[i]->mod != b->values[i]->mod ||
		    a->values[i]->type.is_signed != b->values[i]->type.is_signed ||
		    a->layout.columns[i].main - a->layout.aggregates !=
		    b->layout.columns[i].main - b->layout.aggregates)
			return false;
	}
	return true;
}

static bool same_effect(const struct hist_action *a, const struct hist_action *b)
{
	const struct hist_action_syntax *x = a->syntax, *y = b->syntax;

	return x->handler == y->handler && x->kind == y->kind && a->synth == b->synth &&
	       x->nr_params == y->nr_params &&
	       (!a->subject || a->subject->type.is_signed == b->subject->type.is_signed) &&
	       (x->kind != HIST_SAVE || same_rooms(a->params, b->params, x->nr_params));
}

/* A field histogram is made only for the first trigger of a name, so it never is the same. */
static bool same_sources(const struct hist_spec *a, const struct hist_spec *b)
{
	for (unsigned int i = 0; i < a->nr_sources; i++) {
		const struct hist_source *x = &a->sources[i], *y = &b->sources[i];

		if (x->hist != y->hist || x->consumes != y->consumes)
			return false;
	}
	return a->nr_sources == b->nr_sources;
}

/**
 * hist_can_share - whether a trigger can feed the histogram that has its name
 * @a: the spec of one of the two, which is laid out
 * @b: that of the other
 *
 * Return: true if so.
 */
bool hist_can_share(const struct hist_spec *a, const struct hist_spec *b)
{
	const struct hist_syntax *x = &a->syntax;

	if (!hist_shares_loosely(a))
		return hist_same_spec(a, b);
	if (!same_outline(a, b) || x->rows != b->syntax.rows ||
	    a->timed != b->timed || a->usecs != b->usecs ||
	    !same_rooms(a->keys, b->keys, x->nr_keys) || !same_columns(a, b) || !same_sources(a, b))
		return false;
	for (unsigned int i = 0; i < x->nr_vars; i++) {
		if (!same_room(a->vars[i].term, b->vars[i].term))
			return false;
	}
	for (unsigned int i = 0; i < x->nr_actions; i++) {
		if (!same_effect(&a->actions[i], &b->actions[i]))
			return false;
	}
	return true;
}

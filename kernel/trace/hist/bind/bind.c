// SPDX-License-Identifier: GPL-2.0
/* Binds the clauses of a command, in the order in which stock finds their faults. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/env.h"
#include "bind.h"

/* Whether @node mentions a variable of this trigger that is not bound yet */
static bool must_wait(const struct hist_spec *spec, const struct hist_node *node, int self)
{
	int var;

	if (!node)
		return false;
	for (unsigned int i = 0; i < node->nr_args; i++) {
		if (must_wait(spec, node->args[i], self))
			return true;
	}
	if (node->kind != HIST_NODE_VAR)
		return must_wait(spec, node->left, self) || must_wait(spec, node->right, self);
	var = hist_spec_find_var(spec, node->name);
	return var >= 0 && var != self && !spec->vars[var].term;
}

/* In a cycle, the first of its variables looks for the name in other triggers. */
static unsigned int next_var(const struct hist_spec *spec)
{
	int first = -1;

	for (int i = 0; i < spec->syntax.nr_vars; i++) {
		if (spec->vars[i].term)
			continue;
		if (!must_wait(spec, spec->syntax.vars[i].node, i))
			return i;
		if (first < 0)
			first = i;
	}
	return first;
}

static int check_var_name(struct hist_binder *binder, int var)
{
	const char *name = binder->spec->syntax.vars[var].name;

	if (binder->is_field_hist ||
	    (hist_spec_find_var(binder->spec, name) == var && !hist_find_owner(binder->site, name)))
		return 0;
	return hist_refuse(binder->error, name, "This event has a variable of that name already");
}

static int bind_vars(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->syntax.nr_vars; i++) {
		unsigned int var = next_var(spec);
		const struct hist_assignment *assignment = &spec->syntax.vars[var];
		int err = binder->adds ? check_var_name(binder, var) : 0;
		struct hist_term *term;

		if (err)
			return err;
		term = hist_bind_term(binder, assignment->node, HIST_AS_VAR);
		if (IS_ERR(term))
			return PTR_ERR(term);
		spec->vars[var] = (struct hist_var){ assignment->name, term };
		spec->var_order[i] = var;
	}
	return 0;
}

/* Binds those that are not bound yet, and need not wait for a variable. */
static int bind_values(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		const struct hist_node *node = spec->syntax.values[i];
		struct hist_term *term;

		if (spec->values[i] || must_wait(spec, node, -1))
			continue;
		term = hist_bind_term(binder, node, HIST_AS_VALUE);
		if (IS_ERR(term))
			return PTR_ERR(term);
		if (term->type.class != HIST_NUMBER)
			return hist_refuse(binder->error, node->text,
					   "Only a number can be a value; make this a key");
		spec->values[i] = term;
	}
	return 0;
}

static bool has_var(const struct hist_term *term)
{
	for (unsigned int i = 0; term && i < term->nr_args; i++) {
		if (has_var(term->args[i]))
			return true;
	}
	return term && (term->kind == HIST_OWN_VAR || term->kind == HIST_READ_VAR ||
			has_var(term->left) || has_var(term->right));
}

static int bind_guards(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->syntax.nr_guards; i++) {
		const struct hist_node *node = spec->syntax.guards[i].node;
		struct hist_term *term = hist_bind_term(binder, node, HIST_AS_OPERAND);

		if (IS_ERR(term))
			return PTR_ERR(term);
		if (has_var(term))
			return hist_refuse(binder->error, node->text,
					   "A guard is tested before any variable has a value");
		if (term->type.class != HIST_NUMBER)
			return hist_refuse(binder->error, node->text,
					   "A guard tests a number; test a string with 'if'");
		spec->guards[i] = term;
	}
	return 0;
}

static int bind_nonnegative(struct hist_binder *binder)
{
	const struct hist_node *node = binder->spec->syntax.nonnegative;
	struct hist_term *term = node ? hist_bind_term(binder, node, HIST_AS_OPERAND) : NULL;

	if (IS_ERR(term))
		return PTR_ERR(term);
	if (term && term->type.class != HIST_NUMBER)
		return hist_refuse(binder->error, node->text, "nonnegative() tests a number");
	binder->spec->nonnegative = term;
	return 0;
}

static int bind_key_list(struct hist_binder *binder, const struct hist_term **keys,
			 struct hist_node *const *nodes, unsigned int count, bool after_pairing)
{
	unsigned int bytes = 0;

	for (unsigned int i = 0; i < count; i++) {
		const struct hist_node *node = nodes[i];
		struct hist_term *term = hist_bind_term(binder, node, HIST_AS_KEY);

		if (IS_ERR(term))
			return PTR_ERR(term);
		if (!after_pairing && has_var(term)) {
			while (node->left)
				node = node->left;
			return hist_refuse(binder->error, node->text,
					   "A key can use no variable but a plain one of its own trigger");
		}
		bytes += term->type.class == HIST_STACK ? HIST_MAX_STACK_DEPTH * sizeof(long) :
							  ALIGN(term->type.size, sizeof(u64));
		if (bytes > HIST_MAX_KEY_BYTES)
			return hist_refuse(binder->error, node->text,
					   "The keys have at most " HIST_LIMIT(MAX_KEY_BYTES)
					   " bytes; a dynamic string takes "
					   HIST_LIMIT(MAX_STRING));
		keys[i] = term;
	}
	return 0;
}

static int bind_keys(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;
	const struct hist_syntax *syntax = &spec->syntax;
	int err;

	err = bind_key_list(binder, spec->pair_keys, syntax->pair_keys, syntax->nr_pair_keys,
			    false);
	err = err ?: bind_key_list(binder, spec->keys, syntax->keys, syntax->nr_keys,
				   syntax->nr_pair_keys);
	if (err || !syntax->key_fault.why)
		return err;
	*binder->error = syntax->key_fault;
	return -EINVAL;
}

/* Gives what follows @word and a dot in @text, or NULL if it starts otherwise. */
static const char *after_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	if (!text || !length || strncmp(text, word, length))
		return NULL;
	if (text[length] == '.')
		return text + length + 1;
	return text[length] ? NULL : text + length;
}

static const char *after_name(const char *text, const struct hist_term *term,
			      const struct hist_node *node)
{
	if (node->kind != HIST_NODE_VAR)
		return after_word(text, term->name);
	return after_word(text, term->name) ?: after_word(text + (*text == '$'), node->name);
}

/* Gives what is left of @text, or NULL. A statistic's name alone is the last resort. */
static const char *find_sorted(const struct hist_spec *spec, const char *text,
			       struct hist_sort *sort)
{
	const struct hist_syntax *syntax = &spec->syntax;
	const char *result = after_word(text, "hitcount");
	int best = result ? 2 : 0;

	for (unsigned int i = 0; i < syntax->nr_values + syntax->nr_keys; i++) {
		bool by_key = i >= syntax->nr_values;
		unsigned int index = by_key ? i - syntax->nr_values : i;
		const struct hist_term *term = by_key ? spec->keys[index] : spec->values[index];
		const struct hist_modifier *modifier = &hist_modifiers[term->mod];
		const char *rest = after_name(text, term, by_key ? syntax->keys[index] :
								   syntax->values[index]);
		int fit = rest ? 2 : 0;

		if (term->mod == HIST_DIST)
			continue;
		if (rest && modifier->role == HIST_SUMMARIZES) {
			fit = after_word(rest, modifier->name) ? 3 : 1;
			rest = after_word(rest, modifier->name) ?: rest;
		}
		if (fit > best) {
			*sort = (struct hist_sort){ term, index, by_key };
			result = rest;
			best = fit;
		}
	}
	return result;
}

static int bind_sorts(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	spec->nr_sorts = max(spec->syntax.nr_sorts, 1U);
	for (unsigned int i = 0; i < spec->syntax.nr_sorts; i++) {
		const char *text = spec->syntax.sorts[i];
		const char *direction = find_sorted(spec, text, &spec->sorts[i]);

		if (!direction)
			return hist_refuse(binder->error,
					   hist_pool_copy(&spec->pool, text, strcspn(text, ".")),
					   "sort= must name one of the keys or values");
		spec->sorts[i].descending = !strcmp(direction, "descending");
		if ((*direction || direction[-1] == '.') && !spec->sorts[i].descending &&
		    strcmp(direction, "ascending"))
			return hist_refuse(binder->error, direction,
					   "A sort field ends in .ascending or .descending, or has no modifier");
	}
	return 0;
}

/**
 * hist_bind_identity - resolve as much of a command as tells which histogram it means
 * @binder: its spec has the syntax, and needs hist_unbind(), also after a refusal
 *
 * Actions are told apart by their text, so a trigger can be removed or paused
 * whatever has become of the names in them.
 *
 * Return: 0 or a negative errno.
 */
int hist_bind_identity(struct hist_binder *binder)
{
	return hist_bind_matches(binder) ?: bind_values(binder) ?: bind_vars(binder) ?:
	       bind_values(binder) ?: bind_keys(binder) ?: bind_sorts(binder) ?:
	       bind_guards(binder) ?: bind_nonnegative(binder);
}

static bool needs_rows(const struct hist_syntax *syntax)
{
	for (unsigned int i = 0; i < syntax->nr_actions; i++) {
		if (syntax->actions[i]->handler != HIST_ONMATCH)
			return true;
	}
	return syntax->nr_values || syntax->nr_pair_keys || syntax->other || syntax->most_rows;
}

static int check_clauses(struct hist_binder *binder)
{
	const struct hist_syntax *syntax = &binder->spec->syntax;

	if (syntax->nest && !syntax->nr_vars)
		return hist_refuse(binder->error, ":nest", "nest needs a variable to keep");
	if (syntax->nest && syntax->nr_pair_keys)
		return hist_refuse(binder->error, ":nest", "A trigger with by() keeps no starts");
	if (syntax->from_first && (syntax->nest || syntax->nr_pair_keys))
		return hist_refuse(binder->error, "first(",
				   "first() goes with neither nest nor by()");
	if (syntax->no_rows && needs_rows(syntax))
		return hist_refuse(binder->error, ":norows",
				   "vals=, by(), other, grow(), onmax() and onchange() need rows");
	return 0;
}

/**
 * hist_bind_new - resolve what only a new histogram needs, and lay it out
 * @binder: the state after hist_bind_identity()
 *
 * Return: 0 or a negative errno.
 */
int hist_bind_new(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;
	int err = check_clauses(binder);

	for (unsigned int i = 0; !err && i < spec->syntax.nr_vars; i++)
		err = check_var_name(binder, i);
	err = err ?: hist_bind_actions(binder) ?: hist_link_field_hists(binder);
	if (err)
		return err;
	hist_lay_out(spec);
	hist_describe(spec);
	return 0;
}

/**
 * hist_unbind - let go of the synthetic events of a spec
 * @spec: no trigger runs it
 */
void hist_unbind(struct hist_spec *spec)
{
	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		if (spec->actions[i].synth)
			hist_synth_put(spec->actions[i].synth);
		spec->actions[i].synth = NULL;
	}
}

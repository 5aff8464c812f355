// SPDX-License-Identifier: GPL-2.0
/* Binds handlers, and the parameters of their actions. */
#include <linux/string.h>

#include "../../synth/def.h"
#include "../core/env.h"
#include "bind.h"

/**
 * hist_bind_matches - find the events of onmatch(), where names are sought first
 * @binder: the state
 *
 * Return: 0 or -EINVAL.
 */
int hist_bind_matches(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		const struct hist_action_syntax *syntax = spec->syntax.actions[i];
		struct hist_action *action = &spec->actions[i];

		action->syntax = syntax;
		if (syntax->handler != HIST_ONMATCH)
			continue;
		action->matched = hist_site_find(binder->site, syntax->system, syntax->event);
		if (!action->matched)
			return hist_refuse(binder->error, syntax->event, "No such event");
	}
	return 0;
}

/* Compatibility: stock makes a variable for each handler that tracks, and each field passed. */
static int count_as_var(struct hist_binder *binder, const char *blamed)
{
	if (binder->spec->syntax.nr_vars + ++binder->nr_made <= HIST_MAX_VARS)
		return 0;
	return hist_refuse(binder->error, blamed,
			   "A trigger has at most " HIST_LIMIT(MAX_VARS)
			   " variables, with one for each onmax, onchange and field of an action");
}

static int bind_subject(struct hist_binder *binder, struct hist_action *action)
{
	const char *text = action->syntax->subject;
	const struct hist_node node = { HIST_NODE_VAR, text, .name = text + 1 };
	struct hist_term *term;

	if (*text != '$')
		return hist_refuse(binder->error, text, "onmax() and onchange() take a $variable");
	if (hist_own_var(binder, &node) < 0)
		return hist_refuse(binder->error, node.name,
				   "onmax() and onchange() need a variable of their own trigger");
	term = hist_bind_var(binder, &node, NULL, node.name);
	if (IS_ERR(term))
		return PTR_ERR(term);
	if (term->type.class != HIST_NUMBER)
		return hist_refuse(binder->error, node.name, "Only a number can be tracked");
	action->subject = term;
	return count_as_var(binder, NULL);
}

/* Compatibility: a variable of this event hides its field of the same name. */
static bool is_own_field(struct hist_binder *binder, const struct hist_action *action,
			 const struct hist_node *node)
{
	struct hist_field field;

	if (node->system && !hist_site_is(binder->site, node->system, node->event))
		return false;
	if (action->matched && (hist_spec_find_var(binder->spec, node->name) >= 0 ||
				hist_find_owner(binder->site, node->name)))
		return false;
	return !hist_find_field(&binder->spec->pool, binder->site, node->name, &field);
}

static struct hist_term *bind_passed(struct hist_binder *binder, const struct hist_node *node)
{
	int err = node->kind == HIST_NODE_CALL ? 0 : count_as_var(binder, node->name ?: node->text);
	struct hist_term *term = err ? ERR_PTR(err) : hist_bind_term(binder, node, HIST_AS_VAR);

	/* Compatibility: the caret marks the parameter, and not its modifier. */
	if (IS_ERR(term) && node->modifier)
		hist_blame(binder->error, binder->error->why, node->text);
	return term;
}

static struct hist_term *bind_argument(struct hist_binder *binder, const struct hist_action *action,
				       const struct hist_node *node)
{
	if (node->modifier)
		return hist_refuse_term(binder, node->text,
					"A parameter takes no modifier; assign it to a variable");
	if (node->kind == HIST_NODE_VAR)
		return hist_bind_var(binder, node, action->matched, node->name);
	if (node->kind != HIST_NODE_FIELD || is_own_field(binder, action, node))
		return bind_passed(binder, node);
	return hist_bind_matched_field(binder, node->system ?
				       hist_site_find(binder->site, node->system, node->event) :
				       action->matched, node->name);
}

static bool fits(const struct synth_def_field *field, const struct hist_term *term)
{
	const struct hist_type *type = &term->type;
	bool same_type = !strcmp(field->type, type->name);

	if (field->kind == SYNTH_STACK)
		return type->class == HIST_STACK;
	if (field->kind == SYNTH_DYN_STRING)
		return type->class == HIST_STRING;
	if (field->kind == SYNTH_STRING)
		return type->class == HIST_STRING &&
		       (field->size == type->size || same_type || !strcmp(type->name, "char[]"));
	if (term->kind == HIST_CALL)
		return type->class == HIST_NUMBER && field->size == type->size;
	/* Compatibility: a signed field of the event itself fits an unsigned one. */
	return type->class == HIST_NUMBER &&
	       (same_type || (field->size == type->size &&
			      (field->is_signed == type->is_signed ||
			       (term->kind == HIST_FIELD && !field->is_signed))));
}

static int bind_emit(struct hist_binder *binder, struct hist_action *action)
{
	const struct hist_action_syntax *syntax = action->syntax;

	action->synth = syntax->target ? hist_synth_get(syntax->target) : NULL;
	if (!action->synth)
		return hist_refuse(binder->error, syntax->target,
				   "No such synthetic event; define it in synthetic_events first");
	for (unsigned int i = 0; i < syntax->nr_params; i++) {
		const struct hist_node *node = syntax->params[i];
		const char *blamed = node->system ? strrchr(node->text, '.') + 1 : node->text;
		struct hist_term *term = bind_argument(binder, action, node);

		if (IS_ERR(term))
			return PTR_ERR(term);
		if (i == action->synth->nr_fields)
			return hist_refuse(binder->error, blamed,
					   "The synthetic event has no field for this parameter");
		if (!fits(&action->synth->fields[i], term))
			return hist_refuse(binder->error, blamed,
					   "This differs in type from its field of the synthetic event");
		action->params[i] = term;
	}
	if (syntax->nr_params < action->synth->nr_fields)
		return hist_refuse(binder->error, syntax->target,
				   "Each field of the synthetic event needs a parameter");
	return 0;
}

static int bind_save(struct hist_binder *binder, struct hist_action *action)
{
	if (binder->spec->save_action)
		return hist_fail(binder->error, -EEXIST, NULL,
				 "A trigger has one save(); give it all the fields");
	binder->spec->save_action = action;
	for (unsigned int i = 0; i < action->syntax->nr_params; i++) {
		action->params[i] = bind_passed(binder, action->syntax->params[i]);
		if (IS_ERR(action->params[i]))
			return PTR_ERR(action->params[i]);
	}
	return 0;
}

static int bind_snapshot(struct hist_binder *binder, struct hist_action *action)
{
	if (binder->spec->snapshot_action)
		return hist_fail(binder->error, -EBUSY, NULL, "An instance has one snapshot()");
	binder->spec->snapshot_action = action;
	return 0;
}

static int (*const bind_kind[])(struct hist_binder *binder, struct hist_action *action) = {
	[HIST_EMIT] = bind_emit,
	[HIST_SAVE] = bind_save,
	[HIST_SNAPSHOT] = bind_snapshot,
};

/**
 * hist_bind_actions - bind all actions
 * @binder: the state, once the variables are bound
 *
 * Return: 0 or a negative errno.
 */
int hist_bind_actions(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->syntax.nr_actions; i++) {
		struct hist_action *action = &spec->actions[i];
		int err = action->matched ? 0 : bind_subject(binder, action);

		if (err)
			return err;
		action->params = hist_pool_alloc(&spec->pool,
						 action->syntax->nr_params * sizeof(void *));
		err = action->params ? bind_kind[action->syntax->kind](binder, action) : -ENOMEM;
		if (err)
			return err;
	}
	return 0;
}

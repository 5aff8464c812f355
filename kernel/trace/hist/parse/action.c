// SPDX-License-Identifier: GPL-2.0
/*
 * The parser of actions: HANDLER(SUBJECT).VERB(OPERAND[,OPERAND...])
 *
 * For compatibility, a verb is known by how it starts, the last bracket may be
 * missing, and whatever follows a closing bracket is passed over.
 */
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "syntax.h"

const char *const hist_handler_names[] = {
	[HIST_ONMATCH] = "onmatch",
	[HIST_ONMAX] = "onmax",
	[HIST_ONCHANGE] = "onchange",
};

/* Moves @text past the subject and its bracket. */
static int parse_handler(const struct hist_parser *parser, struct hist_action_syntax *action,
			 char **text)
{
	const char *name = strsep(text, "(");
	int handler = match_string(hist_handler_names, ARRAY_SIZE(hist_handler_names), name);
	const char *dot;

	if (handler < 0 || !*text)
		return hist_refuse(parser->error, name,
				   "Not a clause: expected SETTING=, NAME=, a flag or an action");
	action->handler = handler;
	action->subject = strsep(text, ")");
	if (!*text)
		return hist_refuse(parser->error, action->subject, "A ')' must follow this");
	if (handler != HIST_ONMATCH)
		return 0;

	dot = strchr(action->subject, '.');
	if (!dot)
		return hist_refuse(parser->error, action->subject, "onmatch() takes SYSTEM.EVENT");
	action->system = hist_pool_copy(parser->pool, action->subject, dot - action->subject);
	action->event = dot + 1;
	if (strchr(action->event, '('))
		return hist_refuse(parser->error, action->event, "A ')' must follow the event");
	return 0;
}

static int parse_params(const struct hist_parser *parser, struct hist_action_syntax *action,
			char *list)
{
	while (list) {
		const char *text = hist_split(&list, ',');
		struct hist_node *node;

		if (action->nr_params == HIST_MAX_PARAMS)
			return hist_refuse(parser->error, NULL,
					   "An action has at most " HIST_LIMIT(MAX_PARAMS)
					   " parameters");
		if (!*text)
			return hist_refuse(parser->error, NULL, "A parameter is missing");
		if (action->kind == HIST_EMIT && !action->target) {
			action->target = text;
			continue;
		}
		node = hist_call_name_length(text) ? hist_parse_expr(parser, text) :
						     hist_parse_operand(parser, text);
		if (IS_ERR(node))
			return PTR_ERR(node);
		if (node->kind == HIST_NODE_OPERATOR)
			return hist_refuse(parser->error, text,
					   "A parameter has no operator; assign this to a variable");
		action->params[action->nr_params++] = node;
	}
	return 0;
}

static int parse_kind(const struct hist_parser *parser, struct hist_action_syntax *action,
		      char *text)
{
	char *params;

	strsep(&text, ".");
	action->verb = strsep(&text, "(");
	if (!text)
		return hist_refuse(parser->error, NULL, "A handler needs an action: .NAME(...)");
	params = hist_split(&text, ')');

	if (strstarts(action->verb, "save"))
		action->kind = HIST_SAVE;
	else if (strstarts(action->verb, "snapshot"))
		action->kind = HIST_SNAPSHOT;
	else if (!strstarts(action->verb, "trace"))
		action->target = action->verb;

	if (action->kind != HIST_EMIT && action->handler == HIST_ONMATCH)
		return hist_refuse(parser->error, action->verb,
				   "save() and snapshot() need onmax() or onchange()");
	if (action->kind != HIST_SNAPSHOT)
		return parse_params(parser, action, params);
	return text ? 0 : hist_refuse(parser->error, params, "snapshot() needs its ')'");
}

/**
 * hist_parse_action - parse a handler and its action
 * @parser: the pool and the error
 * @clause: is cut into pieces, to which the result points
 *
 * Return: the action, or an ERR_PTR().
 */
struct hist_action_syntax *hist_parse_action(const struct hist_parser *parser, char *clause)
{
	struct hist_action_syntax *action = hist_pool_alloc(parser->pool, sizeof(*action));
	int err;

	if (!action)
		return ERR_PTR(-ENOMEM);
	err = parse_handler(parser, action, &clause) ?: parse_kind(parser, action, clause);
	return err ? ERR_PTR(err) : action;
}

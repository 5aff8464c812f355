/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command as the parser gives it. No name in it has been looked up yet. Its
 * text has no white space, but for any between two words.
 */
#ifndef _HIST_SYNTAX_H
#define _HIST_SYNTAX_H

#include "../base/bounds.h"
#include "../base/error.h"
#include "../base/pool.h"

enum hist_node_kind {
	HIST_NODE_NUMBER,
	HIST_NODE_FIELD,
	HIST_NODE_VAR,
	HIST_NODE_OPERATOR,
};

/**
 * struct hist_node - an operand, or an operator with its operands
 * @kind: which
 * @text: its source, by which an error finds its column
 * @number: of a %HIST_NODE_NUMBER
 * @malformed: @text only starts like a number, which the binder refuses
 * @system: with @event, what stands before @name; or NULL
 * @event: see @system
 * @name: of a field, or of a variable without its '$'
 * @modifier: what follows @name and a dot, or NULL
 * @sign: one of "+-*" or '/'
 * @bracketed: the operator and its operands stand in brackets
 * @left: NULL for a unary minus
 * @right: the other operand
 */
struct hist_node {
	enum hist_node_kind kind;
	const char *text;
	u64 number;
	bool malformed;
	const char *system, *event, *name, *modifier;
	char sign;
	bool bracketed;
	struct hist_node *left, *right;
};

enum hist_handler {
	HIST_ONMATCH,
	HIST_ONMAX,
	HIST_ONCHANGE,
};

enum hist_action_kind {
	HIST_EMIT,
	HIST_SAVE,
	HIST_SNAPSHOT,
};

/**
 * struct hist_action_syntax - HANDLER(SUBJECT).VERB(PARAMETERS)
 * @handler: when it runs
 * @kind: what it does
 * @subject: a variable with its '$', or SYSTEM.EVENT
 * @system: the first half of the subject of onmatch()
 * @event: the second half
 * @verb: as written
 * @target: the synthetic event of %HIST_EMIT; the very pointer @verb unless
 *	trace() names it
 * @nr_params: without the event that trace() names
 * @params: operands
 */
struct hist_action_syntax {
	enum hist_handler handler;
	enum hist_action_kind kind;
	const char *subject, *system, *event, *verb, *target;
	unsigned int nr_params;
	struct hist_node *params[HIST_MAX_PARAMS];
};

/* In ascending order of priority */
enum hist_request {
	HIST_ADD,
	HIST_CLEAR,
	HIST_CONTINUE,
	HIST_PAUSE,
};

struct hist_assignment {
	const char *name;
	struct hist_node *node;
};

/**
 * struct hist_syntax - a command
 * @request: what to do with the histogram
 * @only_existing: it says cont or clear, so not even pause makes a histogram
 * @name: from name=, or NULL
 * @clock: from clock=, or the default
 * @filter: what follows "if", as it was typed; or NULL
 * @rows: from size=, a power of two
 * @no_hitcount: do not print the count
 * @nr_keys: at least one, unless there is a @key_fault
 * @nr_values: without the hitcount that each histogram has
 * @nr_vars: assignments
 * @nr_sorts: zero for the default order
 * @nr_actions: handlers with their actions
 * @keys: expressions
 * @key_fault: why the key after those is refused, for the binder to tell in its turn
 * @values: expressions
 * @vars: in the order written
 * @sorts: each with its modifiers
 * @actions: in the order written
 */
struct hist_syntax {
	enum hist_request request;
	bool only_existing;
	const char *name, *clock, *filter;
	unsigned int rows;
	bool no_hitcount;
	unsigned int nr_keys, nr_values, nr_vars, nr_sorts, nr_actions;
	struct hist_node *keys[HIST_MAX_KEYS];
	struct hist_error key_fault;
	struct hist_node *values[HIST_MAX_VALUES];
	struct hist_assignment vars[HIST_MAX_VARS];
	const char *sorts[HIST_MAX_SORTS];
	struct hist_action_syntax *actions[HIST_MAX_ACTIONS];
};

struct hist_parser {
	struct hist_pool *pool;
	struct hist_error *error;
};

extern const char *const hist_handler_names[];

int hist_parse(struct hist_syntax *syntax, struct hist_pool *pool, struct hist_error *error);

/* The parts of the parser. They return an ERR_PTR() for a refusal. */
struct hist_node *hist_parse_operand(const struct hist_parser *parser, const char *text);
struct hist_node *hist_parse_expr(const struct hist_parser *parser, const char *text);
struct hist_action_syntax *hist_parse_action(const struct hist_parser *parser, char *clause);

#endif /* _HIST_SYNTAX_H */

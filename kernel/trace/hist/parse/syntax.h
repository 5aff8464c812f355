/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The syntax tree, which the parser makes from the text of a command. The parser knows no
 * event, so no name in the tree has been looked up yet. White space has been removed from
 * the tree's strings, except where it stood between two words.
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
	HIST_NODE_CALL,
};

/**
 * struct hist_node - an operand, or an operator with its operands
 * @kind: what kind of node it is
 * @text: the text that it was parsed from. An error message finds its column by this.
 * @number: the value of a %HIST_NODE_NUMBER
 * @malformed: whether @text starts like a number but is not one. The binder refuses it.
 * @system: the SYSTEM of SYSTEM.EVENT.NAME, or NULL if the name stands alone
 * @event: the EVENT of the same
 * @name: the name of a field, or that of a variable without its '$'
 * @modifier: what follows @name and a dot, or NULL
 * @sign: the operator: one of "+-*" or '/'
 * @bracketed: whether the operator and its operands stand in brackets
 * @left: the first operand, or NULL for a unary minus
 * @right: the second operand
 * @nr_args: how many arguments a %HIST_NODE_CALL has; @name is its function
 * @args: those arguments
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
	unsigned int nr_args;
	struct hist_node *args[HIST_MAX_ARGS];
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
 * struct hist_action_syntax - a clause of the form HANDLER(SUBJECT).VERB(PARAMETERS)
 * @handler: when the action runs
 * @kind: what the action does
 * @subject: a variable with its '$' or, for onmatch(), SYSTEM.EVENT
 * @system: the SYSTEM in the subject of onmatch()
 * @event: the EVENT in that subject
 * @verb: the verb as it was written
 * @target: for %HIST_EMIT, the name of the synthetic event. It is the same pointer as @verb,
 *	unless the clause has the form trace(NAME, ...).
 * @nr_params: the number of @params, which do not include the NAME of trace()
 * @params: the parameters, each of which is a single operand
 */
struct hist_action_syntax {
	enum hist_handler handler;
	enum hist_action_kind kind;
	const char *subject, *system, *event, *verb, *target;
	unsigned int nr_params;
	struct hist_node *params[HIST_MAX_PARAMS];
};

/* What a command asks for. If it names several of these, the one listed last here wins. */
enum hist_request {
	HIST_ADD,
	HIST_CLEAR,
	HIST_CONTINUE,
	HIST_PAUSE,
};

/* only(EXPRESSION) wants a value other than zero, and unless(EXPRESSION) wants zero. */
struct hist_guard_syntax {
	bool wants_zero;
	struct hist_node *node;
};

struct hist_assignment {
	const char *name;
	struct hist_node *node;
};

/**
 * struct hist_syntax - a parsed command
 * @request: what to do with the histogram
 * @only_existing: whether the command says cont or clear. It then never makes a histogram,
 *	even if it also says pause.
 * @name: the value of name=, or NULL
 * @clock: the value of clock=, or the default clock
 * @filter: what follows "if", as it was typed; or NULL
 * @rows: the value of size=, rounded up to a power of two
 * @most_rows: the value of grow(), rounded likewise; or 0
 * @no_rows: whether the histogram only keeps starts, and counts no row
 * @no_hitcount: whether to leave the count out when rows are printed
 * @other: whether events that find no room are counted in one extra row
 * @nest: whether the starts of one key form a stack
 * @from_first: a mask of the @vars that first() names
 * @nr_keys: the number of @keys. There is at least one, unless there is a @key_fault.
 * @nr_values: the number of @values, without the hitcount that every histogram has
 * @nr_vars: the number of @vars
 * @nr_sorts: the number of @sorts, which is 0 for the default order
 * @nr_actions: the number of @actions
 * @nr_guards: the number of only() and unless() clauses
 * @guards: those clauses, in the order written
 * @nonnegative: the expression of nonnegative(), or NULL
 * @nr_pair_keys: the number of @pair_keys, which is 0 unless there is a by()
 * @pair_keys: with by(), the expressions of keys=, which then only find the start
 * @keys: the expressions that select a row: those of by(), or else those of keys=
 * @key_fault: why the key after the last of @keys was refused, if one was. The binder
 *	reports this later, so that faults are found in the same order as on stock Linux.
 * @values: the expressions of vals=
 * @vars: the assignments to variables, in the order in which they were written
 * @sorts: the fields of sort=, each with its modifiers
 * @actions: the handlers with their actions, in the order in which they were written
 */
struct hist_syntax {
	enum hist_request request;
	bool only_existing;
	const char *name, *clock, *filter;
	unsigned int rows, most_rows;
	bool no_rows, no_hitcount, other, nest;
	u16 from_first;
	unsigned int nr_keys, nr_values, nr_vars, nr_sorts, nr_actions, nr_guards;
	struct hist_guard_syntax guards[HIST_MAX_GUARDS];
	struct hist_node *nonnegative;
	unsigned int nr_pair_keys;
	struct hist_node *pair_keys[HIST_MAX_KEYS];
	struct hist_node *keys[HIST_MAX_ROW_KEYS];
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
/* Indexed by wants_zero. Each word has its opening bracket. */
extern const char *const hist_guard_words[2];

int hist_parse(struct hist_syntax *syntax, struct hist_pool *pool, struct hist_error *error);

/* Only the parser's own files call these. They return an ERR_PTR() if they refuse the text. */
struct hist_node *hist_parse_operand(const struct hist_parser *parser, const char *text);
struct hist_node *hist_parse_expr(const struct hist_parser *parser, const char *text);
struct hist_action_syntax *hist_parse_action(const struct hist_parser *parser, char *clause);

size_t hist_call_name_length(const char *text);
char *hist_split(char **list, char separator);

#endif /* _HIST_SYNTAX_H */

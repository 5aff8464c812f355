// SPDX-License-Identifier: GPL-2.0
/*
 * Splits a command into its clauses and its filter:
 *
 *	hist:CLAUSE[:CLAUSE...] [if FILTER]
 *	CLAUSE = SETTING=TEXT | NAME=EXPRESSION[,NAME=EXPRESSION...] | FLAG | GUARD |
 *		 SETTING(TEXT) | ACTION
 */
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/string.h>

#include "syntax.h"

enum setting { KEYS, VALUES, SORT, NAME, CLOCK, SIZE, BY, GROW, NONNEGATIVE, FIRST, NR_SETTINGS };

/* Ours have brackets, since stock Linux takes any other NAME= for a variable. */
static const struct {
	const char *prefix;
	enum setting setting;
} spellings[] = {
	{ "keys=", KEYS }, { "key=", KEYS },
	{ "vals=", VALUES }, { "val=", VALUES }, { "values=", VALUES },
	{ "sort=", SORT }, { "name=", NAME }, { "clock=", CLOCK }, { "size=", SIZE },
	{ "by(", BY }, { "grow(", GROW }, { "nonnegative(", NONNEGATIVE }, { "first(", FIRST },
};

static const struct {
	const char *word;
	enum hist_request request;
	bool no_hitcount, other, nest, no_rows;
} flags[] = {
	{ "pause", HIST_PAUSE },
	{ "cont", HIST_CONTINUE },
	{ "continue", HIST_CONTINUE },
	{ "clear", HIST_CLEAR },
	{ "nohitcount", .no_hitcount = true },
	{ "NOHC", .no_hitcount = true },
	{ "other", .other = true },
	{ "nest", .nest = true },
	{ "norows", .no_rows = true },
};

const char *const hist_guard_words[] = { "only(", "unless(" };

static bool is_separator(char c)
{
	return !c || strchr(":,=.$+-*/()", c);
}

/* Space between two words stays, so that they do not pass for one. */
static void squeeze(char *text)
{
	const char *from = skip_spaces(text);
	char *to = text;

	while (*from) {
		const char *next = skip_spaces(from);

		if (next != from && (is_separator(to[-1]) || is_separator(*next)))
			from = next;
		else
			*to++ = *from++;
	}
	*to = '\0';
}

/* Cuts the filter off @text. */
static int parse_filter(const struct hist_parser *parser, struct hist_syntax *syntax, char *text)
{
	for (char *word = strstr(text, "if"); word; word = strstr(word + 1, "if")) {
		char *rest = word + strlen("if");

		if (word == text || !isspace(word[-1]))
			continue;
		if (!*skip_spaces(rest))
			return hist_refuse(parser->error, word - 1, "'if' needs a filter after it");
		if (!isspace(*rest) && *rest != '(')
			continue;
		syntax->filter = isspace(*rest) ? rest + 1 : rest;
		*word = '\0';
		break;
	}
	return 0;
}

static int parse_size(const struct hist_parser *parser, struct hist_syntax *syntax, char *text)
{
	u64 rows;
	int err = kstrtoull(text, 0, &rows);

	if (!err && rows > HIST_MIN_ROWS / 2 && rows <= HIST_MAX_ROWS) {
		syntax->rows = roundup_pow_of_two(rows);
		return 0;
	}
	return hist_fail(parser->error, err ?: -EINVAL, "size=",
			 "size= takes a number of rows from " HIST_LIMIT(MIN_ROWS) " to "
			 HIST_LIMIT(MAX_ROWS));
}

static int parse_growth(const struct hist_parser *parser, struct hist_syntax *syntax, char *text)
{
	u64 rows;

	if (!text)
		return 0;
	if (kstrtoull(text, 0, &rows) || rows <= syntax->rows / 2 || rows > HIST_MAX_ROWS)
		return hist_refuse(parser->error, "grow(",
				   "grow() takes a number of rows from that of size= to "
				   HIST_LIMIT(MAX_ROWS));
	syntax->most_rows = roundup_pow_of_two(rows);
	return 0;
}

static int parse_assignments(const struct hist_parser *parser, struct hist_syntax *syntax,
			     char *list)
{
	while (list) {
		char *expr = hist_split(&list, ',');
		const char *name = strsep(&expr, "=");
		struct hist_node *node;

		if (!expr)
			return hist_refuse(parser->error, name,
					   "Write an assignment as NAME=EXPRESSION");
		if (syntax->nr_vars == HIST_MAX_VARS)
			return hist_refuse(parser->error, name,
					   "A trigger has at most " HIST_LIMIT(MAX_VARS)
					   " variables");
		node = hist_parse_expr(parser, expr);
		if (IS_ERR(node))
			return PTR_ERR(node);
		syntax->vars[syntax->nr_vars++] = (struct hist_assignment){ name, node };
	}
	return 0;
}

static int parse_word(const struct hist_parser *parser, struct hist_syntax *syntax, char *clause)
{
	struct hist_action_syntax *action;

	for (unsigned int i = 0; i < ARRAY_SIZE(flags); i++) {
		if (strcmp(clause, flags[i].word))
			continue;
		syntax->request = max(syntax->request, flags[i].request);
		syntax->only_existing |= flags[i].request == HIST_CLEAR ||
					 flags[i].request == HIST_CONTINUE;
		syntax->no_hitcount |= flags[i].no_hitcount;
		syntax->other |= flags[i].other;
		syntax->nest |= flags[i].nest;
		syntax->no_rows |= flags[i].no_rows;
		return 0;
	}
	if (!*clause)
		return hist_refuse(parser->error, NULL, "A clause is empty: remove its colon");
	if (syntax->nr_actions == HIST_MAX_ACTIONS)
		return hist_refuse(parser->error, clause,
				   "A trigger has at most " HIST_LIMIT(MAX_ACTIONS) " actions");
	action = hist_parse_action(parser, clause);
	if (IS_ERR(action))
		return PTR_ERR(action);
	syntax->actions[syntax->nr_actions++] = action;
	return 0;
}

/* @text is what follows the guard's opening bracket, and ends in a closing one. */
static int parse_guard(const struct hist_parser *parser, struct hist_syntax *syntax, char *text,
		       bool wants_zero)
{
	struct hist_node *node;

	if (syntax->nr_guards == HIST_MAX_GUARDS)
		return hist_refuse(parser->error, text,
				   "A trigger has at most " HIST_LIMIT(MAX_GUARDS) " guards");
	text[strlen(text) - 1] = '\0';
	node = hist_parse_expr(parser, text);
	if (IS_ERR(node))
		return PTR_ERR(node);
	syntax->guards[syntax->nr_guards++] = (struct hist_guard_syntax){ wants_zero, node };
	return 0;
}

/* A setting is only noted in @settings, where a later one replaces it. */
static int parse_clause(const struct hist_parser *parser, struct hist_syntax *syntax,
			char *clause, char **settings)
{
	const char *equals = strchr(clause, '=');
	char *last = clause + strlen(clause) - 1;

	for (unsigned int i = 0; i < ARRAY_SIZE(hist_guard_words); i++) {
		size_t length = str_has_prefix(clause, hist_guard_words[i]);

		if (length && *last == ')')
			return parse_guard(parser, syntax, clause + length, i);
	}
	if (equals && !equals[1])
		return hist_refuse(parser->error, clause, "Something must follow the '='");
	for (unsigned int i = 0; i < ARRAY_SIZE(spellings); i++) {
		size_t length = str_has_prefix(clause, spellings[i].prefix);

		if (!length || (clause[length - 1] == '(' && *last != ')'))
			continue;
		if (clause[length - 1] == '(')
			*last = '\0';
		settings[spellings[i].setting] = clause + length;
		if (spellings[i].setting == SIZE)
			return parse_size(parser, syntax, clause + length);
		return 0;
	}
	if (!equals)
		return parse_word(parser, syntax, clause);
	return parse_assignments(parser, syntax, clause);
}

/* Compatibility: a fault in a key comes after those in the names of values and variables. */
static int parse_keys(const struct hist_parser *parser, struct hist_syntax *syntax, char *list)
{
	const struct hist_parser later = { parser->pool, &syntax->key_fault };

	if (!list)
		return hist_refuse(parser->error, NULL, "A histogram needs keys=FIELD");
	syntax->key_fault.command = parser->error->command;
	while (list) {
		const char *text = hist_split(&list, ',');
		struct hist_node *node;

		if (syntax->nr_keys == HIST_MAX_ROW_KEYS) {
			hist_refuse(later.error, text,
				    "by() takes at most " HIST_LIMIT(MAX_ROW_KEYS) " keys");
			break;
		}
		if (syntax->nr_keys == HIST_MAX_KEYS && !syntax->nr_pair_keys) {
			hist_refuse(later.error, text,
				    "A histogram has at most " HIST_LIMIT(MAX_KEYS) " keys");
			break;
		}
		node = hist_parse_expr(&later, text);
		if (IS_ERR(node))
			return later.error->why ? 0 : PTR_ERR(node);
		syntax->keys[syntax->nr_keys++] = node;
	}
	return 0;
}

/* The keys that have been read become those of the pairing, and @list gives those of the rows. */
static int parse_by(const struct hist_parser *parser, struct hist_syntax *syntax, char *list)
{
	if (!list || syntax->key_fault.why)
		return 0;
	memcpy(syntax->pair_keys, syntax->keys, sizeof(syntax->pair_keys));
	syntax->nr_pair_keys = syntax->nr_keys;
	syntax->nr_keys = 0;
	return parse_keys(parser, syntax, list);
}

static int parse_nonnegative(const struct hist_parser *parser, struct hist_syntax *syntax,
			     const char *text)
{
	struct hist_node *node = text ? hist_parse_expr(parser, text) : NULL;

	if (IS_ERR(node))
		return PTR_ERR(node);
	syntax->nonnegative = node;
	return 0;
}

static int parse_first(const struct hist_parser *parser, struct hist_syntax *syntax, char *list)
{
	while (list) {
		const char *text = strsep(&list, ",");
		unsigned int var = 0;

		while (var < syntax->nr_vars &&
		       (*text != '$' || strcmp(text + 1, syntax->vars[var].name)))
			var++;
		if (var == syntax->nr_vars)
			return hist_refuse(parser->error, "first(",
					   "first() takes variables of this trigger, as in first($t)");
		syntax->from_first |= 1U << var;
	}
	return 0;
}

static int parse_values(const struct hist_parser *parser, struct hist_syntax *syntax, char *list)
{
	bool counted = false;

	while (list) {
		const char *text = hist_split(&list, ',');
		struct hist_node *node;

		if (!counted && !strcmp(text, "hitcount")) {
			counted = true;
			continue;
		}
		if (syntax->nr_values == HIST_MAX_VALUES)
			return hist_refuse(parser->error, text,
					   "A histogram has at most " HIST_LIMIT(MAX_VALUES)
					   " values beside hitcount");
		node = hist_parse_expr(parser, text);
		if (IS_ERR(node))
			return PTR_ERR(node);
		syntax->values[syntax->nr_values++] = node;
	}
	if (syntax->no_hitcount && !syntax->nr_values)
		return hist_fail(parser->error, -ENOENT, NULL,
				 "nohitcount leaves nothing to show: add a value");
	return 0;
}

static int parse_sorts(const struct hist_parser *parser, struct hist_syntax *syntax, char *list)
{
	while (list) {
		const char *text = hist_split(&list, ',');

		if (!*text || *text == '.')
			return hist_refuse(parser->error, "sort=", "A sort field has no name");
		if (syntax->nr_sorts == HIST_MAX_SORTS)
			return hist_refuse(parser->error, "sort=",
					   "sort= takes at most " HIST_LIMIT(MAX_SORTS) " fields");
		syntax->sorts[syntax->nr_sorts++] = text;
	}
	return 0;
}

/**
 * hist_parse - turn a command into its syntax tree
 * @syntax: the result; all zeroes before
 * @pool: owns what @syntax points to
 * @error: has the command, and gets the cause of a refusal
 *
 * Return: 0 or a negative errno.
 */
int hist_parse(struct hist_syntax *syntax, struct hist_pool *pool, struct hist_error *error)
{
	const char *body = error->command + strlen(HIST_PREFIX);
	const struct hist_parser parser = { pool, error };
	char *settings[NR_SETTINGS] = {};
	char *text;
	int err;

	if (strlen(body) > HIST_MAX_COMMAND)
		return hist_refuse(error, NULL,
				   "A command has at most " HIST_LIMIT(MAX_COMMAND) " bytes");
	text = hist_pool_copy(pool, body, strlen(body));
	if (pool->failed)
		return -ENOMEM;
	text = strim(text);
	if (!*text)
		return parse_keys(&parser, syntax, NULL);

	syntax->rows = HIST_DEFAULT_ROWS;
	err = parse_filter(&parser, syntax, text);
	squeeze(text);
	while (text && !err)
		err = parse_clause(&parser, syntax, strsep(&text, ":"), settings);
	syntax->name = settings[NAME];
	syntax->clock = settings[CLOCK] ?: "global";
	return err ?: parse_keys(&parser, syntax, settings[KEYS]) ?:
	       parse_by(&parser, syntax, settings[BY]) ?:
	       parse_growth(&parser, syntax, settings[GROW]) ?:
	       parse_nonnegative(&parser, syntax, settings[NONNEGATIVE]) ?:
	       parse_first(&parser, syntax, settings[FIRST]) ?:
	       parse_values(&parser, syntax, settings[VALUES]) ?:
	       parse_sorts(&parser, syntax, settings[SORT]);
}

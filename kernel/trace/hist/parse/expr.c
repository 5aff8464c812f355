// SPDX-License-Identifier: GPL-2.0
/*
 * The parser of expressions:
 *
 *	SUM = PRODUCT [+|- PRODUCT]...
 *	PRODUCT = FACTOR [*|/ FACTOR]...
 *	FACTOR = (SUM) | -(SUM) | NAME([SUM[,SUM]...]) | OPERAND
 *	OPERAND = NUMBER | [SYSTEM.EVENT.][$]NAME[.MODIFIER]
 *
 * The limits on brackets and operators bound the recursion here, and in every
 * later stage that walks the tree.
 */
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "syntax.h"

struct cursor {
	const struct hist_parser *parser;
	const char *at, *operand;
	unsigned int operators, brackets, calls;
};

#define refuse(cursor, word, message) ERR_PTR(hist_refuse((cursor)->parser->error, word, message))

/**
 * hist_parse_operand - parse a number, a field or a variable
 * @parser: the pool and the error
 * @text: all of it is the operand; the result points to it
 *
 * Return: the node, or an ERR_PTR().
 */
struct hist_node *hist_parse_operand(const struct hist_parser *parser, const char *text)
{
	struct hist_node *node = hist_pool_alloc(parser->pool, sizeof(*node));
	char *rest = hist_pool_copy(parser->pool, text, strlen(text));

	if (parser->pool->failed)
		return ERR_PTR(-ENOMEM);
	node->text = text;
	if (strchr(rest, '.') != strrchr(rest, '.')) {
		node->system = strsep(&rest, ".");
		node->event = strsep(&rest, ".");
	} else if (isdigit(*text)) {
		node->kind = HIST_NODE_NUMBER;
		node->malformed = kstrtoull(text, 0, &node->number);
		return node;
	}
	node->kind = *rest == '$' ? HIST_NODE_VAR : HIST_NODE_FIELD;
	node->name = strsep(&rest, ".") + (node->kind == HIST_NODE_VAR);
	node->modifier = rest;
	return node;
}

static bool is_word_char(char c)
{
	return isalnum(c) || c == '_';
}

/**
 * hist_call_name_length - check whether a text starts like a call
 * @text: the text
 *
 * Return: the length of the name before the opening bracket, or 0 if it is no call.
 */
size_t hist_call_name_length(const char *text)
{
	size_t length = 0;

	while (is_word_char(text[length]))
		length++;
	return text[length] == '(' && !isdigit(*text) ? length : 0;
}

/* Returns the bracket that closes the one at @open, or NULL. */
static char *find_closing(char *open)
{
	unsigned int depth = 0;

	for (char *at = open; *at; at++) {
		depth += (*at == '(') - (*at == ')');
		if (!depth)
			return at;
	}
	return NULL;
}

/**
 * hist_split - cut the first item off a list, like strsep(), but never inside a call
 * @list: the list; moves to the next item, or becomes NULL after the last
 * @separator: the character that ends an item
 *
 * Return: the item.
 */
char *hist_split(char **list, char separator)
{
	char *item = *list, *at = item;

	while (*at && *at != separator) {
		bool starts_word = at == item || !(is_word_char(at[-1]) || strchr(".$", at[-1]));
		size_t name = starts_word ? hist_call_name_length(at) : 0;
		char *last = name ? find_closing(at + name) : at;

		/* The parser of the item will tell of the open bracket. */
		at = last ? last + 1 : at + strcspn(at, (char[]){ separator, '\0' });
	}
	*list = *at ? at + 1 : NULL;
	*at = '\0';
	return item;
}

static struct hist_node *read_operand(struct cursor *cursor)
{
	const char *start = cursor->at, *end = start;
	int open = 0;

	/* Compatibility: brackets after a name are part of it; the binder knows no such name. */
	while (*end && !strchr(open ? "+-*/" : cursor->calls ? "+-*/)," : "+-*/)", *end)) {
		open += (*end == '(') - (*end == ')');
		/* The hyphen in this one modifier is not an operator. */
		end += str_has_prefix(end, ".sym-offset") ?: 1;
	}
	if (end == start)
		return refuse(cursor, start, "A field, a $variable or a number is missing");
	cursor->operand = start;
	cursor->at = end;
	return hist_parse_operand(cursor->parser,
				  hist_pool_copy(cursor->parser->pool, start, end - start));
}

/* A call counts as an operator. */
static struct hist_node *new_operator(struct cursor *cursor, const char *start)
{
	if (++cursor->operators > HIST_MAX_OPERATORS)
		return refuse(cursor, start,
			      "An expression has at most " HIST_LIMIT(MAX_OPERATORS)
			      " operators and calls");
	return hist_pool_alloc(cursor->parser->pool, sizeof(struct hist_node)) ?: ERR_PTR(-ENOMEM);
}

/* Makes the operator whose text runs from @start to the cursor. */
static struct hist_node *join(struct cursor *cursor, const char *start, char sign,
			      struct hist_node *left, struct hist_node *right)
{
	struct hist_pool *pool = cursor->parser->pool;
	struct hist_node *node;

	if (IS_ERR(right))
		return right;
	node = new_operator(cursor, start);
	if (IS_ERR(node))
		return node;
	node->kind = HIST_NODE_OPERATOR;
	node->text = hist_pool_copy(pool, start, cursor->at - start);
	node->sign = sign;
	node->left = left;
	node->right = right;
	return node;
}

static struct hist_node *read_sum(struct cursor *cursor);

/* Reads a sum inside the brackets, or the call, at @start. */
static struct hist_node *read_inside(struct cursor *cursor, const char *start)
{
	if (cursor->brackets + cursor->calls > HIST_MAX_BRACKETS)
		return refuse(cursor, start,
			      "Brackets nest at most " HIST_LIMIT(MAX_BRACKETS) " deep");
	return read_sum(cursor);
}

static struct hist_node *read_brackets(struct cursor *cursor)
{
	const char *start = cursor->at++;
	struct hist_node *node;

	cursor->brackets++;
	node = read_inside(cursor, start);
	if (IS_ERR(node))
		return node;
	if (*cursor->at != ')')
		return refuse(cursor, start, "This bracket is not closed");
	cursor->at++;
	cursor->brackets--;
	node->bracketed = true;
	return node;
}

static struct hist_node *read_call(struct cursor *cursor)
{
	struct hist_pool *pool = cursor->parser->pool;
	const char *start = cursor->at;
	size_t length = hist_call_name_length(start);
	struct hist_node *call = new_operator(cursor, start);

	if (IS_ERR(call))
		return call;
	call->kind = HIST_NODE_CALL;
	call->name = hist_pool_copy(pool, start, length);
	cursor->at += length + 1;
	cursor->calls++;
	while (*cursor->at != ')') {
		struct hist_node *arg;

		if (call->nr_args && *cursor->at++ != ',')
			return refuse(cursor, start, "This call is not closed");
		if (call->nr_args == HIST_MAX_ARGS)
			return refuse(cursor, start,
				      "A call has at most " HIST_LIMIT(MAX_ARGS) " arguments");
		arg = read_inside(cursor, start);
		if (IS_ERR(arg))
			return arg;
		call->args[call->nr_args++] = arg;
	}
	cursor->calls--;
	cursor->at++;
	cursor->operand = start;
	call->text = hist_pool_copy(pool, start, cursor->at - start);
	return call;
}

static struct hist_node *read_factor(struct cursor *cursor)
{
	const char *start = cursor->at;

	if (*start == '(')
		return read_brackets(cursor);
	if (hist_call_name_length(start))
		return read_call(cursor);
	if (*start != '-')
		return read_operand(cursor);
	if (*++cursor->at != '(')
		return refuse(cursor, start, "A minus sign needs brackets: -(x)");
	return join(cursor, start, '-', NULL, read_brackets(cursor));
}

/* Reads what @read gives, for as long as one of the two @signs follows. */
static struct hist_node *read_chain(struct cursor *cursor, const char *signs,
				    struct hist_node *(*read)(struct cursor *))
{
	const char *start = cursor->at;
	struct hist_node *node = read(cursor);

	while (!IS_ERR(node) && (*cursor->at == signs[0] || *cursor->at == signs[1])) {
		char sign = *cursor->at++;

		/* Compatibility: the kernel's own selftests require this refusal. */
		if (node->sign == '-' && !node->left && !node->bracketed && sign != '-')
			return refuse(cursor, start + strlen("-("),
				      "Put a negation in brackets: (-(x))+y");
		node = join(cursor, start, sign, node, read(cursor));
	}
	return node;
}

static struct hist_node *read_product(struct cursor *cursor)
{
	return read_chain(cursor, "*/", read_factor);
}

static struct hist_node *read_sum(struct cursor *cursor)
{
	return read_chain(cursor, "+-", read_product);
}

/* Compatibility: the kernel's own selftests require a refusal of such an operand. */
static const struct hist_node *find_too_deep(const struct hist_node *node, unsigned int depth)
{
	if (!node || depth > HIST_MAX_BARE_DEPTH)
		return node;
	for (unsigned int i = 0; i < node->nr_args; i++) {
		const struct hist_node *deep = find_too_deep(node->args[i], 0);

		if (deep)
			return deep;
	}
	depth = node->bracketed ? 1 : depth + 1;
	return find_too_deep(node->left, depth) ?: find_too_deep(node->right, depth);
}

/**
 * hist_parse_expr - parse an expression
 * @parser: the pool and the error
 * @text: all of it is the expression
 *
 * Return: its tree, or an ERR_PTR().
 */
struct hist_node *hist_parse_expr(const struct hist_parser *parser, const char *text)
{
	struct cursor cursor = { parser, text };
	struct hist_node *node = read_sum(&cursor);
	const struct hist_node *deep;

	if (IS_ERR(node))
		return node;
	if (*cursor.at)
		return refuse(&cursor, cursor.operand,
			      "An operator, or the end of the expression, must follow this operand");
	deep = find_too_deep(node, 0);
	if (deep)
		return refuse(&cursor, deep->text,
			      "More than " HIST_LIMIT(MAX_BARE_DEPTH)
			      " operators in a row need brackets: (1+2+3)+4+5");
	return node;
}

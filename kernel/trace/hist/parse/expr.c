// SPDX-License-Identifier: GPL-2.0
/*
 * The parser of expressions:
 *
 *	SUM = PRODUCT [+|- PRODUCT]...
 *	PRODUCT = FACTOR [*|/ FACTOR]...
 *	FACTOR = (SUM) | -(SUM) | OPERAND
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
	unsigned int operators, brackets;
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

static struct hist_node *read_operand(struct cursor *cursor)
{
	const char *start = cursor->at, *end = start;
	int open = 0;

	/* Compatibility: brackets after a name are part of it; the binder knows no such name. */
	while (*end && !strchr(open ? "+-*/" : "+-*/)", *end)) {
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

/* Makes the operator whose text runs from @start to the cursor. */
static struct hist_node *join(struct cursor *cursor, const char *start, char sign,
			      struct hist_node *left, struct hist_node *right)
{
	struct hist_pool *pool = cursor->parser->pool;
	struct hist_node *node;

	if (IS_ERR(right))
		return right;
	if (++cursor->operators > HIST_MAX_OPERATORS)
		return refuse(cursor, start,
			      "An expression has at most " HIST_LIMIT(MAX_OPERATORS) " operators");
	node = hist_pool_alloc(pool, sizeof(*node));
	if (!node)
		return ERR_PTR(-ENOMEM);
	node->kind = HIST_NODE_OPERATOR;
	node->text = hist_pool_copy(pool, start, cursor->at - start);
	node->sign = sign;
	node->left = left;
	node->right = right;
	return node;
}

static struct hist_node *read_sum(struct cursor *cursor);

static struct hist_node *read_brackets(struct cursor *cursor)
{
	const char *start = cursor->at++;
	struct hist_node *node;

	if (++cursor->brackets > HIST_MAX_BRACKETS)
		return refuse(cursor, start,
			      "Brackets nest at most " HIST_LIMIT(MAX_BRACKETS) " deep");
	node = read_sum(cursor);
	if (IS_ERR(node))
		return node;
	if (*cursor->at != ')')
		return refuse(cursor, start, "This bracket is not closed");
	cursor->at++;
	cursor->brackets--;
	node->bracketed = true;
	return node;
}

static struct hist_node *read_factor(struct cursor *cursor)
{
	const char *start = cursor->at;

	if (*start == '(')
		return read_brackets(cursor);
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

/* SPDX-License-Identifier: GPL-2.0 */
/* A statement of synthctl sql, with its events and fields looked up. */
#ifndef CMD_SQL_PARSE_H
#define CMD_SQL_PARSE_H

#include "plan/column_source.h"

#define SQL_MAX_COLUMNS (MAX_KEYS + MAX_VALUES)

/**
 * struct sql_term - a field of one of the two events
 * @side: AT_START for the event of FROM, and AT_END for that of JOIN
 * @text: the field as a trigger names it
 * @field: its type
 */
struct sql_term {
	enum side side;
	const char *text;
	struct field field;
};

/**
 * struct sql_column - one item after SELECT
 * @name: its label, or else the name of its field
 * @terms: its field, or the two operands of @operator
 * @operator: "+", "-" or NULL
 * @modifier: what a CAST asks for, as a trigger names it; or NULL
 * @is_summed: it is a value of each row, and not one of the keys
 */
struct sql_column {
	const char *name;
	struct sql_term terms[2];
	const char *operator;
	const char *modifier;
	bool is_summed;
};

/**
 * struct sql_table - the event of FROM or of JOIN
 * @event: NULL for the second if there is no JOIN
 * @alias: its name within the statement
 * @keys: its fields in the clause ON
 * @filter: its part of the clause WHERE, or NULL
 */
struct sql_table {
	struct event *event;
	const char *alias;
	struct words keys;
	const char *filter;
};

struct sql_statement {
	struct sql_table tables[2];	/* by enum side */
	struct sql_column columns[SQL_MAX_COLUMNS];
	size_t nr_columns;
};

/* A mistake ends the program, with a caret under the word at fault. */
struct sql_statement sql_parse(const char *text);

#endif /* CMD_SQL_PARSE_H */

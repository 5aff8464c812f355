// SPDX-License-Identifier: GPL-2.0
/*
 * The dialect of sqlhist:
 *
 *	SELECT COLUMN, ... FROM EVENT [[AS] NAME]
 *		[JOIN EVENT [[AS] NAME] ON FIELD = FIELD, ...] [WHERE FILTER]
 *
 * libtracefs can parse it too. But the version in Debian 12 lacks TIMESTAMP_DELTA, refuses
 * many mistakes without a reason, and takes A - B for B - A if A is of the first event.
 */
#include "cmd/sql_parse.h"
#include "cmd/sql_words.h"
#include "plan/filter_parts.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

#define TIME		"common_timestamp"
#define TIME_USECS	"common_timestamp.usecs"

static const enum side sides[] = { AT_START, AT_END };

static bool is_join(const struct sql_statement *s)
{
	return s->tables[AT_END].event;
}

/* The AS may be left out if one of the words @before, or the end, follows the label. */
static const char *take_label(struct sql_word *next, const char *before)
{
	struct sql_word after = *next, label;

	if (!sql_accept(next, "as")) {
		sql_take(&after);
		if (!is_name(next->text) || sql_is(*next, before) ||
		    (*after.text && !sql_is(after, before)))
			return NULL;
	}
	label = sql_take_name(next, "a name");
	if (!is_name(label.text))
		sql_unexpected(label, "a name");
	return label.text;
}

static void take_table(struct sql_table *table, struct sql_word *next)
{
	struct words parts = words_split(sql_take_name(next, "an event").text, ".");

	if (sql_accept(next, ": /"))
		words_add(&parts, sql_take_name(next, "an event").text);
	table->event = event_find(words_join(&parts, ":"));
	table->alias = take_label(next, "join on where ;") ?: table->event->name;
}

static bool find_term(const struct sql_statement *s, enum side side, const char *name,
		      struct sql_term *term)
{
	const struct event *event = s->tables[side].event;
	bool usecs = !strcmp(name, "TIMESTAMP_USECS");
	bool is_time = usecs || !strcmp(name, "TIMESTAMP");
	const struct field *field = event ? event_field(event, is_time ? TIME : name) : NULL;

	if (field)
		*term = (struct sql_term){ side, usecs ? TIME_USECS : field->name, *field };
	return field;
}

static const char *unqualified(struct sql_word word)
{
	return strrchr(word.text, '.') ? strrchr(word.text, '.') + 1 : word.text;
}

/* The event that @word, which has a dot, names before its field. */
static enum side qualifier(const struct sql_statement *s, struct sql_word word)
{
	const char *name = textf("%.*s", (int)(unqualified(word) - 1 - word.text), word.text);

	for (size_t i = 0; i < 1U + is_join(s); i++)
		if (!strcmp(name, s->tables[sides[i]].alias))
			return sides[i];
	for (size_t i = 0; i < 1U + is_join(s); i++) {
		const struct event *event = s->tables[sides[i]].event;

		if (!strcmp(name, event->name) ||
		    !strcmp(name, textf("%s.%s", event->system, event->name)))
			return sides[i];
	}
	sql_blame(word, textf("no event of this statement is called '%s'", name));
}

static void no_field(const struct sql_statement *s, struct sql_word word)
{
	struct words known = words_split("TIMESTAMP TIMESTAMP_USECS", " "), events = {};

	for (size_t i = 0; i < 1U + is_join(s); i++) {
		if (strchr(word.text, '.') && qualifier(s, word) != sides[i])
			continue;
		event_field_names(s->tables[sides[i]].event, &known);
		words_add(&events, s->tables[sides[i]].event->name);
	}
	sql_blame(word, textf("there is no field '%s' in %s%s", unqualified(word),
			      words_join(&events, " or "),
			      words_nearest(&known, unqualified(word))));
}

static struct sql_term to_term(const struct sql_statement *s, struct sql_word word)
{
	struct sql_term term = {};
	int found;

	if (strchr(word.text, '.'))
		found = find_term(s, qualifier(s, word), unqualified(word), &term);
	else
		found = find_term(s, AT_START, word.text, &term) +
			find_term(s, AT_END, word.text, &term);
	if (!found)
		no_field(s, word);
	if (found > 1)
		sql_blame(word, textf("both events have '%1$s': write %2$s.%1$s or %3$s.%1$s",
				      word.text, s->tables[AT_START].alias,
				      s->tables[AT_END].alias));
	return term;
}

/* A field that is to be a column or a key. */
static struct sql_term take_term(const struct sql_statement *s, struct sql_word *next)
{
	struct sql_word word = sql_take_name(next, "a field");
	struct sql_term term;

	if (sql_is(*next, "("))
		sql_blame(word, textf("there is no function '%s'; each row has its count, and %s",
				      word.text, "CAST(FIELD AS _COUNTER_) gives a sum"));
	term = to_term(s, word);
	if (term.field.kind == FIELD_ARRAY)
		sql_blame(word, textf("'%s' is an array, which only WHERE can use", word.text));
	return term;
}

static void take_match(struct sql_statement *s, struct sql_word *next)
{
	struct sql_word first = *next, second;
	struct sql_term left = take_term(s, next), right;

	if (!sql_accept(next, "=="))
		sql_expect(next, "=");
	second = *next;
	right = take_term(s, next);
	if (left.side == right.side)
		sql_blame(second, textf("'%s' and '%s' are of one event; ON needs one of each",
					first.text, second.text));
	if (left.field.kind != right.field.kind || left.field.kind == FIELD_STACK)
		sql_blame(second, textf("'%s' and '%s' are not two numbers or two strings",
					first.text, second.text));
	if (s->tables[AT_START].keys.nr == MAX_KEYS)
		sql_blame(first, textf("'%s' is one too many: ON takes up to %d pairs of fields",
				       first.text, MAX_KEYS));
	words_add(&s->tables[left.side].keys, left.text);
	words_add(&s->tables[right.side].keys, right.text);
}

/* Returns it as in a filter, but with S_ or E_ before the field to tell its side. */
static const char *take_comparison(const struct sql_statement *s, struct sql_word *next)
{
	struct sql_word word = sql_take_name(next, "a field"), operator = *next, value;
	struct sql_term term = { AT_START, unqualified(word) };
	const char *sign;

	if (strchr(word.text, '.'))
		term.side = qualifier(s, word);
	if (!filter_field_is_generic(term.text) || (is_join(s) && !strchr(word.text, '.')))
		term = to_term(s, word);
	if (skip_prefix(term.text, TIME))
		sql_blame(word, textf("WHERE cannot test '%s'", word.text));
	if (!sql_accept(next, "= == != <> < <= > >= & ~"))
		sql_unexpected(operator, "a comparison");
	if (sql_is(operator, "= <>"))
		operator.text = sql_is(operator, "=") ? "==" : "!=";
	sign = sql_accept(next, "-") ? "-" : "";
	value = *next->text == '"' || *next->text == '\'' ? sql_take(next) :
							    sql_take_name(next, "a value");
	return textf("%s_%s %s %s%s", term.side == AT_START ? "S" : "E", term.text, operator.text,
		     sign, value.text);
}

static const char *take_filter(const struct sql_statement *s, struct sql_word *next)
{
	struct words parts = {};
	size_t depth = 0;

	for (;;) {
		while (sql_is(*next, "( ! not")) {
			depth += sql_is(*next, "(");
			words_add(&parts, sql_is(sql_take(next), "(") ? "(" : "!");
		}
		words_add(&parts, take_comparison(s, next));
		for (; depth && sql_accept(next, ")"); depth--)
			words_add(&parts, ")");
		if (!sql_is(*next, "&& and || or"))
			break;
		words_add(&parts, sql_is(sql_take(next), "&& and") ? " && " : " || ");
	}
	if (depth)
		sql_unexpected(*next, "')'");
	return words_join(&parts, "");
}

/* Each event gets the conditions that are about it. */
static void take_where(struct sql_statement *s, struct sql_word *next)
{
	struct sql_word first = *next;
	struct words conditions = filter_conditions(take_filter(s, next));

	for (size_t i = 0; i < conditions.nr; i++) {
		struct words fields = filter_fields(conditions.at[i]);
		struct sql_table *table = &s->tables[*fields.at[0] == 'S' ? AT_START : AT_END];
		const char *condition = conditions.at[i];

		for (size_t f = 0; f < fields.nr; f++) {
			if (*fields.at[f] != *fields.at[0])
				sql_blame(first, textf("'%s' and '%s' are of different events, %s",
						       fields.at[0] + 2, fields.at[f] + 2,
						       "so only && can join their tests"));
			condition = filter_renamed(condition, fields.at[f], fields.at[f] + 2);
		}
		table->filter = filter_and(table->filter, condition);
	}
}

static void take_cast(const struct sql_statement *s, struct sql_column *column,
		      struct sql_word *next)
{
	static const char modifiers[] = "hex sym sym-offset syscall execname log2 usecs";
	struct sql_word type;

	sql_expect(next, "(");
	column->name = unqualified(*next);
	column->terms[0] = take_term(s, next);
	sql_expect(next, "AS");
	type = sql_take_name(next, "a type");
	if (sql_accept(next, "-"))
		type.text = textf("%s-%s", type.text, sql_take(next).text);
	if (sql_is(type, "log"))
		type.text = "log2";
	column->is_summed = sql_is(type, "_COUNTER_ counter");
	if (!column->is_summed && !sql_is(type, modifiers))
		sql_unexpected(type, textf("one of _COUNTER_ %s", modifiers));
	if (column->terms[0].field.kind != FIELD_NUMBER)
		sql_blame(type, textf("'%s' is not a number, so it cannot be cast", column->name));
	for (struct words all = words_split(modifiers, " "); all.nr--; all.at++)
		if (sql_is(type, *all.at))
			column->modifier = *all.at;
	sql_expect(next, ")");
}

static void take_delta(const struct sql_statement *s, struct sql_column *column,
		       struct sql_word *next)
{
	const char *time = sql_is(*next, "TIMESTAMP_DELTA") ? "TIMESTAMP" : "TIMESTAMP_USECS";

	if (!is_join(s))
		sql_blame(*next, textf("%s needs a JOIN", next->text));
	column->name = sql_take(next).text;
	column->operator = "-";
	find_term(s, AT_END, time, &column->terms[0]);
	find_term(s, AT_START, time, &column->terms[1]);
}

static void take_operation(const struct sql_statement *s, struct sql_column *column,
			   struct sql_word first, struct sql_word *next)
{
	const struct sql_term *left = &column->terms[0], *right = &column->terms[1];
	struct sql_word second;
	const char *why = NULL;

	column->name = NULL;
	column->operator = sql_take(next).text;
	second = *next;
	column->terms[1] = take_term(s, next);
	if (!is_join(s))
		why = "can be added or subtracted only in a JOIN";
	else if (left->field.kind != FIELD_NUMBER || right->field.kind != FIELD_NUMBER)
		why = "are not both numbers";
	else if (left->field.size != right->field.size)
		why = "differ in size";
	else if (!strcmp(left->text, TIME_USECS) != !strcmp(right->text, TIME_USECS))
		why = "are not both in microseconds";
	else if (skip_prefix(left->text, TIME) && skip_prefix(right->text, TIME) &&
		 *column->operator == '-' && left->side == AT_START && right->side == AT_END)
		why = "are the wrong way round: the second is the later";
	if (why)
		sql_blame(second, textf("'%s' and '%s' %s", first.text, second.text, why));
}

static void take_value(const struct sql_statement *s, struct sql_column *column,
		       struct sql_word *next)
{
	bool bracketed = sql_accept(next, "(");
	struct sql_word first = *next;

	if (sql_accept(next, "cast")) {
		take_cast(s, column, next);
	} else if (sql_is(*next, "TIMESTAMP_DELTA TIMESTAMP_DELTA_USECS")) {
		take_delta(s, column, next);
	} else {
		column->terms[0] = take_term(s, next);
		column->name = unqualified(first) + (*unqualified(first) == '\\');
		if (sql_is(*next, "+ -"))
			take_operation(s, column, first, next);
	}
	column->is_summed |= !!column->operator;
	if (bracketed)
		sql_expect(next, ")");
}

static bool has_term(const struct sql_column *column, const char *text)
{
	return !strcmp(column->terms[0].text, text) ||
	       (column->operator && !strcmp(column->terms[1].text, text));
}

/* A result also gives the minimum and the maximum of what is computed. */
static size_t room_of(const struct sql_column *column)
{
	return column->operator ? 3 : 1;
}

/* Ends the program if @column, which begins with @first, does not go with those before it. */
static void check_column(const struct sql_statement *s, const struct sql_column *column,
			 struct sql_word first)
{
	size_t room = room_of(column);

	for (const struct sql_column *c = s->columns; c < s->columns + s->nr_columns; c++) {
		if (is_join(s) && !strcmp(c->name, column->name))
			sql_blame(first, textf("two columns are called '%s': rename one with AS",
					       column->name));
		/* In a trigger, .usecs on one timestamp applies to all. */
		if ((has_term(c, TIME) && has_term(column, TIME_USECS)) ||
		    (has_term(c, TIME_USECS) && has_term(column, TIME)))
			sql_blame(first, textf("'%s' and '%s' must have one unit of time", c->name,
					       column->name));
		room += c->is_summed == column->is_summed ? room_of(c) : 0;
	}
	if (room > (column->is_summed ? MAX_VALUES : MAX_KEYS))
		sql_blame(first, textf("'%s' is one too many: there can be %d keys, and %d %s",
				       column->name, MAX_KEYS, MAX_VALUES,
				       "sums or two computed columns"));
}

static void take_column(struct sql_statement *s, struct sql_word *next)
{
	struct sql_word first = *next;
	struct sql_column column = {};

	take_value(s, &column, next);
	column.name = take_label(next, ", from") ?: column.name;
	if (!column.name)
		sql_unexpected(*next, "AS and a name for what is computed");
	check_column(s, &column, first);
	s->columns[s->nr_columns++] = column;
}

static void take_tables(struct sql_statement *s, struct sql_word *next)
{
	take_table(&s->tables[AT_START], next);
	if (sql_accept(next, "join")) {
		take_table(&s->tables[AT_END], next);
		sql_expect(next, "ON");
		do
			take_match(s, next);
		while (sql_accept(next, ", && and"));
	}
	if (sql_accept(next, "where"))
		take_where(s, next);
	sql_accept(next, ";");
	if (*next->text)
		sql_unexpected(*next, "the end of the statement");
}

/* Without a FROM nothing can be looked up, so blame the first word that no column has. */
static struct sql_word find_from(struct sql_word next)
{
	struct sql_word suspect = {}, last = {};

	while (*next.text && !sql_accept(&next, "from")) {
		if (!suspect.text && last.text && is_name(next.text) && !sql_is(next, "as") &&
		    !sql_is(last, "as , ( + -"))
			suspect = next;
		last = sql_take(&next);
		if (!*next.text)
			sql_unexpected(suspect.text ? suspect : next, "FROM");
	}
	return next;
}

struct sql_statement sql_parse(const char *text)
{
	struct sql_word next = sql_first(text), tables;
	struct sql_statement s = {};

	sql_expect(&next, "SELECT");
	/* The columns make sense only once the events are known. */
	tables = find_from(next);
	take_tables(&s, &tables);
	do
		take_column(&s, &next);
	while (sql_accept(&next, ","));
	sql_expect(&next, "FROM");
	return s;
}

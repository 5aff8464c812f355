// SPDX-License-Identifier: GPL-2.0
/*
 * synthctl sql. A statement is a count. With a JOIN, what it counts is a synthetic event
 * that fires when the second event finds a start that the first one has left.
 */
#include "cmd/commands.h"
#include "cmd/sql_parse.h"
#include "engine/engine.h"
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/measure.h"
#include "plan/sizes.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

/**
 * struct join - the triggers of a JOIN
 * @plan: of the run
 * @start: on the event of FROM
 * @end: on that of JOIN
 * @consumed: a variable of @start that @end uses in arithmetic, which uses the start up
 */
struct join {
	struct plan *plan;
	struct planned_hist start;
	struct planned_hist end;
	const char *consumed;
};

static struct planned_hist on_table(const struct sql_table *table)
{
	struct scope scope = { event_title(table->event), .end = table->event };

	filter_refuse_local_pids(table->filter, table->event);
	return (struct planned_hist){
		table->event, words_join(&table->keys, ","),
		.filter = filter_resolve(&scope, table->filter),
	};
}

static const char *operand(struct join *join, const struct sql_term *term, bool consumes)
{
	const char *variable;

	if (term->side == AT_END)
		return term->text;
	variable = planned_assign(join->plan, &join->start, term->text);
	if (consumes)
		join->consumed = variable;
	return variable;
}

/* A difference of unsigned fields can be negative too. That of two times cannot. */
static bool needs_sign(const struct sql_column *column)
{
	return column->operator && *column->operator == '-' &&
	       !skip_prefix(column->terms[0].text, "common_timestamp");
}

/* The expression by which the end passes @column on. */
static const char *parameter(struct join *join, const struct sql_column *column)
{
	const char *value = operand(join, &column->terms[0], column->operator);

	if (column->operator)
		value = textf("%s%s%s", value, column->operator,
			      operand(join, &column->terms[1], true));
	else if (column->terms[0].side == AT_START)
		return value;
	value = planned_assign(join->plan, &join->end, value);
	/* A call fits a field of either sign. */
	return needs_sign(column) ? textf("max(%1$s,%1$s)", value) : value;
}

/* The name of a column's field in the synthetic event, which has common fields of its own. */
static const char *field_of(const struct sql_column *column)
{
	return skip_prefix(column->name, "common_") ? textf("its_%s", column->name) : column->name;
}

static struct field joined_field(const struct sql_statement *s, const struct sql_column *column)
{
	const struct sql_term *term = &column->terms[0];
	const struct event *event = s->tables[term->side].event;
	struct scope scope = { event_title(event), .end = event };
	struct field field = needs_sign(column) ? (struct field)SIGNED_RESULT : term->field;

	field.name = field_of(column);
	/* Under any name, a pid is to be shown as our pid namespace has it. */
	field.type = skip_prefix(source_find(&scope, term->text).formula ?: "", "vpid(") ? "pid_t" :
											   NULL;
	return field;
}

/* As for pair, an event without a partner is a loss, unless WHERE may have left that out. */
static void count_losses(struct join *join)
{
	join->start.losses |= join->end.filter ? 0 : LOSS(LOST_OVERWRITTEN);
	join->end.losses = join->start.filter ? 0 : LOSS(LOST_UNMATCHED);
}

/* A start that WHERE leaves out still replaces the one before it, unless it may be an end. */
static void plan_left_out(struct join *join)
{
	struct planned_hist cancel = { join->start.event, join->start.keys };

	if (!join->start.filter ||
	    !strcmp(event_title(join->start.event), event_title(join->end.event)))
		return;
	cancel.filter = textf("!(%s)", join->start.filter);
	planned_assign(join->plan, &cancel, textf("%s+0", join->consumed));
	words_add(&cancel.clauses, "norows");
	plan_hist(join->plan, cancel);
}

static struct event *plan_join(struct measurement *m, struct join *join,
			       const struct sql_statement *s)
{
	struct event *joined = plan_new_synthetic(&m->plan, "join");
	struct words parameters = {};

	*join = (struct join){
		&m->plan, on_table(&s->tables[AT_START]), on_table(&s->tables[AT_END]),
	};
	if (!strcmp(planned_command(&join->start), planned_command(&join->end)) &&
	    !strcmp(event_title(join->start.event), event_title(join->end.event)))
		die("this joins each %1$s with itself; 'synthctl pair %1$s %1$s' takes the next",
		    join->start.event->name);
	for (size_t i = 0; i < s->nr_columns; i++) {
		event_add_field(joined, joined_field(s, &s->columns[i]));
		words_add(&parameters, parameter(join, &s->columns[i]));
	}
	/* Whatever the columns are, an end needs a start, and has it to itself. */
	if (!join->consumed) {
		join->consumed = planned_assign(&m->plan, &join->start, "common_pid");
		planned_assign(&m->plan, &join->end, textf("%s+0", join->consumed));
	}
	planned_keep_starts(&join->start, size_of_store(m->options));
	count_losses(join);
	planned_emit(&join->end, join->start.event, joined, &parameters);
	plan_synthetic(&m->plan, joined);
	plan_hist(&m->plan, join->start);
	plan_hist(&m->plan, join->end);
	plan_left_out(join);
	return joined;
}

static void plan_count(struct measurement *m, const struct sql_statement *s, struct event *event,
		       const char *filter)
{
	struct words keys = {}, sums = {}, names = {};
	bool is_join = s->tables[AT_END].event;

	for (const struct sql_column *c = s->columns; c < s->columns + s->nr_columns; c++) {
		const char *field = is_join ? field_of(c) : c->terms[0].text;

		if (c->operator) {
			words_add(&sums, textf("%1$s,%1$s.min,%1$s.max", field));
		} else if (c->is_summed) {
			words_add(&sums, field);
		} else {
			words_add(&keys, c->modifier ? textf("%s.%s", field, c->modifier) : field);
			words_add(&names, c->name);
		}
	}
	count_event(m, event, words_join(&keys, ","), words_join(&sums, ","),
		    filter_and(filter, m->options->filter));
	for (size_t i = 0; is_join && i < names.nr; i++) {
		free(m->shape->keys[i].name);
		m->shape->keys[i].name = must_copy(names.at[i]);
	}
}

/* So that the user learns at once of all that a recording lacks. */
static void require_tables(const char *text)
{
	struct words words = words_split(text, BLANKS ";"), tables = {};

	for (size_t i = 1; i < words.nr; i++) {
		struct words parts = words_split(words.at[i], ".");

		if (!strcasecmp(words.at[i - 1], "from") || !strcasecmp(words.at[i - 1], "join"))
			words_add(&tables, words_join(&parts, ":"));
	}
	if (engine->require)
		engine->require(&tables);
}

void sql_plan(struct measurement *m)
{
	char *text = textf("%s", words_join(&m->options->operands, " "));
	struct sql_statement statement;
	struct join join;

	trim_end(text);
	if (!*text)
		misuse("sql takes a statement, such as 'SELECT comm FROM sched_waking'");
	if (strchr(text, '\0')[-1] == ';')
		strchr(text, '\0')[-1] = '\0';
	for (char *c = text; (c = strpbrk(c, "\r\n\t"));)
		*c = ' ';
	measurement_choose_engine(m);
	require_tables(text);
	statement = sql_parse(text);
	m->shape = result_new(RESULT_COUNT, "sql");
	m->shape->event = must_copy(text);
	if (!statement.tables[AT_END].event) {
		plan_count(m, &statement, statement.tables[AT_START].event,
			   statement.tables[AT_START].filter);
		return;
	}
	plan_count(m, &statement, plan_join(m, &join, &statement), NULL);
	plan_let_starts_through(&m->plan);
}

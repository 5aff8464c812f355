// SPDX-License-Identifier: GPL-2.0
/*
 * libtracefs turns the statement into commands. It can carry them out only in the top
 * instance, so they are taken from the shell lines that it prints, and become a count.
 */
#include <tracefs.h>

#include "cmd/commands.h"
#include "plan/measure.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

/* One line "echo 'TEXT' >> PATH". */
struct echo {
	const char *text;
	const char *filter;
	struct words clauses;
	struct event *event;
};

/* Loads only the events whose names the statement has, since all of them take seconds. */
static struct tep_handle *load_events(const char *statement)
{
	struct words names = words_names(statement), events = event_list();
	struct tep_handle *tep = must(tep_alloc());

	for (size_t i = 0; i < events.nr; i++) {
		struct words parts = words_split(events.at[i], ":");

		if (words_have(&names, parts.at[1]))
			event_load(tep, parts.at[0], parts.at[1]);
	}
	return tep;
}

/* The library's message does not suggest names. Ends the program if one is to blame. */
static void blame_events(const char *statement)
{
	struct words words = words_split(statement, BLANKS);

	for (size_t i = 0; i + 1 < words.nr; i++) {
		if (!strcasecmp(words.at[i], "from") || !strcasecmp(words.at[i], "join")) {
			struct words parts = words_split(words.at[i + 1], ".");

			event_find(words_join(&parts, ":"));
		}
	}
}

static struct words compile(const char *statement, const char *name)
{
	struct tep_handle *tep = load_events(statement);
	char *error = NULL;
	struct tracefs_synth *synth = tracefs_sql(tep, name, statement, &error);
	struct trace_seq script;
	struct words lines;

	if (!synth) {
		blame_events(statement);
		if (error)
			trim_end(until_exit(error));
		die("cannot use this statement:\n%s", error ?: statement);
	}
	trace_seq_init(&script);
	if (tracefs_synth_complete(synth)) {
		tracefs_synth_echo_cmd(&script, synth);
	} else {
		struct tracefs_hist *hist = tracefs_synth_get_start_hist(synth);

		if (!hist)
			die("select up to %d keys, then any sums as CAST(x AS _COUNTER_)",
			    MAX_KEYS);
		tracefs_hist_echo_cmd(&script, NULL, hist, TRACEFS_HIST_CMD_START);
		tracefs_hist_free(hist);
	}
	trace_seq_terminate(&script);
	lines = words_split(script.buffer, "\n");
	trace_seq_destroy(&script);
	tracefs_synth_free(synth);
	tep_free(tep);
	return lines;
}

static struct echo read_echo(const char *line)
{
	const char *start = strchr(line, '\''), *end = strrchr(line, '\''), *event;
	struct echo echo = {};
	char *text, *condition;

	if (start == end)
		die("libtracefs gave an unexpected line: %s", line);
	text = until_exit(strndup(start + 1, end - start - 1));
	event = strstr(end, "/events/");
	condition = strstr(text, " if ");
	if (condition) {
		*condition = '\0';
		echo.filter = filter_typed(condition + strlen(" if "));
	}
	echo.text = text;
	if (event) {
		struct words parts = words_split(event, "/");

		echo.event = event_find(textf("%s:%s", parts.at[1], parts.at[2]));
		echo.clauses = words_split(text, ":");
	}
	return echo;
}

static struct planned_hist to_planned(const struct echo *echo)
{
	struct planned_hist hist = {
		echo->event, words_after(&echo->clauses, "keys="), .filter = echo->filter,
	};

	for (size_t i = 1; i < echo->clauses.nr; i++)
		if (!skip_prefix(echo->clauses.at[i], "keys="))
			words_add(&hist.clauses, echo->clauses.at[i]);
	return hist;
}

/* Is the action's parameter @parameter a sum or a difference? */
static bool is_computed(const struct echo *end, const char *parameter)
{
	struct words parts = words_split(end->text, ":,");
	const char *expression = words_after(&parts, textf("%s=", parameter + 1));

	return *parameter == '$' && expression && strpbrk(expression, "+-");
}

/* libtracefs chooses among sBITS, uBITS, pid_t, gfp_t, bool and the chars. */
static unsigned int number_size(const char *type)
{
	uint64_t bits;

	if (parse_unsigned(type + 1, 64, &bits))
		return bits / 8;
	return strstr(type, "_t") ? sizeof(int) : sizeof(char);
}

/* "TYPE NAME", where a string has brackets after either. */
static struct field read_declaration(const char *declaration)
{
	struct words names = words_names(declaration);
	const char *type = names.at[0], *bracket = strchr(declaration, '[');

	return (struct field){
		.name = names.at[names.nr - 1],
		.kind = bracket ? FIELD_STRING : FIELD_NUMBER,
		.size = bracket ? strtoul(bracket + 1, NULL, 10) : number_size(type),
		.is_signed = *type != 'u' && strcmp(type, "gfp_t"),
	};
}

/* The columns that are computed are summed, and the others make the rows. */
static void plan_join(struct measurement *m, struct event *joined, const struct words *lines)
{
	struct echo start = read_echo(lines->at[1]), end = read_echo(lines->at[2]);
	const char *definition = strchr(read_echo(lines->at[0]).text, ' ');
	struct words fields = words_split(definition, ";"), keys = {}, sums = {};
	struct words call = words_split(strrchr(end.text, '('), "(,)");
	struct planned_hist first = to_planned(&start), second = to_planned(&end);

	for (size_t i = 0; i < fields.nr; i++) {
		struct field field = read_declaration(fields.at[i]);

		event_add_field(joined, field);
		if (!is_computed(&end, call.at[call.nr - fields.nr + i]))
			words_add(&keys, field.name);
		else
			words_add(&sums, tfs_is_extended() ?
				  textf("%1$s,%1$s.min,%1$s.max", field.name) : field.name);
	}
	first.is_start = true;
	first.size = rows_per_task(m->options);
	first.losses = pairing_losses();
	second.losses = LOSS(LOST_TOO_DEEP);
	planned_size_for_emitting(&second, first.size);
	plan_define(&m->plan, joined, "s", skip_blanks(definition));
	plan_hist(&m->plan, first);
	plan_hist(&m->plan, second);
	count_event(m, joined, words_join(&keys, ","), words_join(&sums, ","), m->options->filter);
}

void sql_plan(struct measurement *m)
{
	const struct options *options = m->options;
	char *statement = textf("%s", words_join(&options->operands, " "));
	struct event *joined = plan_new_synthetic(&m->plan, "join");
	struct words lines;
	struct echo only;

	trim_end(statement);
	if (!*statement)
		misuse("sql takes a statement, such as 'SELECT comm FROM sched_waking'");
	if (strchr(statement, '\0')[-1] == ';')
		strchr(statement, '\0')[-1] = '\0';
	for (char *c = statement; (c = strpbrk(c, "\r\n\t"));)
		*c = ' ';
	tfs_require();
	lines = compile(statement, joined->name);
	m->shape = result_new(RESULT_COUNT, "sql");
	m->shape->event = must_copy(statement);
	if (lines.nr == 3) {
		plan_join(m, joined, &lines);
		return;
	}
	only = read_echo(lines.nr ? lines.at[0] : "");
	if (!only.event)
		die("libtracefs gave an unexpected line: %s", only.text);
	count_event(m, only.event, words_after(&only.clauses, "keys="),
		    words_after(&only.clauses, "vals="), filter_and(only.filter, options->filter));
}

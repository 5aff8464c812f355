// SPDX-License-Identifier: GPL-2.0
/* define and add: a synthetic event or a trigger that stays. */
#include <errno.h>
#include <glob.h>

#include "cmd/commands.h"
#include "plan/plan.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

/* The operands from @first on, as one line. */
static const char *rest_of(const struct arguments *arguments, size_t first)
{
	struct words rest = { arguments->operands.at + first, arguments->operands.nr - first };
	struct words lines = words_split(words_join(&rest, " "), "\r\n");

	return words_join(&lines, " ");
}

static int apply(const struct arguments *arguments, const struct step *step)
{
	if (arguments->dry_run)
		step_print(step, NULL);
	else if (step_run(step))
		die("%s", explain_failure());
	return 0;
}

/* "TYPE NAME" stays. [NAME=]EVENT.FIELD takes its type from the event's format. */
static const char *declare(const char *text)
{
	const char *equals = strchr(text, '='), *dot = strrchr(text, '.');
	const char *spec = equals ? equals + 1 : text;
	const struct event *event;
	struct words known = {}, signed_types = words_split("pid_t int long", " ");
	struct field field;

	if (!dot || dot < spec)
		return text;
	event = event_find(until_exit(strndup(spec, dot - spec)));
	event_field_names(event, &known);
	if (!event_field(event, dot + 1))
		event_no_field(event_title(event), dot + 1, &known);
	field = *event_field(event, dot + 1);
	if (field.kind == FIELD_ARRAY)
		die("'%s' is an array, which a synthetic event cannot hold", field.name);
	if (equals)
		field.name = until_exit(strndup(text, equals - text));
	/* Stock matches a signed field that is passed directly only by the name of its type. */
	if (field.type && words_have(&signed_types, field.type))
		return textf("%s %s", field.type, field.name);
	return field_declaration(&field);
}

int define_main(const struct arguments *arguments)
{
	char *fields = textf("%s", rest_of(arguments, 0));
	const char *name = strsep(&fields, " \t");
	struct words declarations = words_split(fields, ";,");

	if (!declarations.nr)
		misuse("define takes a NAME and fields, as in: define wake 'pid_t pid; u64 ns'");
	if (!is_name(name) || owner_of(name))
		misuse("'%s' cannot name an event", name);
	tfs_require();
	if (tfs_has(textf("events/synthetic/%s", name)))
		die("'%s' is already defined; 'synthctl remove %s' removes it", name, name);
	for (size_t i = 0; i < declarations.nr; i++)
		declarations.at[i] = declare(declarations.at[i]);
	return apply(arguments, &(struct step){
		"", "dynamic_events", textf("s:%s %s", name, words_join(&declarations, "; ")),
	});
}

static bool buffer_has_events(const char *folder)
{
	bool found = false;
	glob_t stats;

	if (glob(tfs_path(textf("%sper_cpu/cpu*/stats", folder)), 0, NULL, &stats))
		return false;
	for (size_t i = 0; i < stats.gl_pathc; i++) {
		struct words lines = tfs_lines(skip_prefix(stats.gl_pathv[i], tfs_path("")));

		found |= !words_have(&lines, "entries: 0");
	}
	globfree(&stats);
	return found;
}

/* The kernel's refusal says where; this says what might have been meant. */
static const char *suggest_field(const struct event *event, const char *trigger)
{
	const char *command = until_exit(strndup(trigger, strcspn(trigger, " ")));
	struct words clauses = words_split(command, ":");
	struct words known = {};

	event_field_names(event, &known);
	words_add(&known, "hitcount");
	for (size_t i = 0; i < clauses.nr; i++) {
		bool lists_fields = skip_prefix(clauses.at[i], "key") ||
				    skip_prefix(clauses.at[i], "val");
		struct words terms = words_split(lists_fields ? strchr(clauses.at[i], '=') : NULL,
						 "=,");

		for (size_t j = 0; j < terms.nr; j++) {
			const char *name = until_exit(strndup(terms.at[j],
							      strcspn(terms.at[j], ".")));

			if (is_name(name) && !words_have(&known, name) &&
			    *words_nearest(&known, name))
				return textf("\nthere is no field '%s'%s", name,
					     words_nearest(&known, name));
		}
	}
	return "";
}

int add_main(const struct arguments *arguments)
{
	struct step step = { arguments->folder };
	const struct event *event;

	if (arguments->operands.nr < 2)
		misuse("add takes an EVENT and a TRIGGER, as in: add sched_waking hist:keys=comm");
	step.text = rest_of(arguments, 1);
	if (*step.text == '!')
		misuse("'synthctl remove EVENT TRIGGER' removes a trigger");
	tfs_require();
	event = event_find(arguments->operands.at[0]);
	step.file = event_file(event, "trigger");
	if (strstr(step.text, " if "))
		filter_check(filter_typed(strstr(step.text, " if ") + strlen(" if ")), event);
	if (strstr(step.text, "common_timestamp") && !arguments->force && !arguments->dry_run &&
	    buffer_has_events(step.folder))
		die("a trigger with a timestamp sets the instance's clock and empties its buffer,\n"
		    "which has a trace in it. Use --instance NAME, or --force");
	if (arguments->dry_run)
		return apply(arguments, &step);
	if (step_run(&step))
		die("%s%s", explain_failure(),
		    errno == EINVAL ? suggest_field(event, step.text) : "");
	return 0;
}

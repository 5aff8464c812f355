// SPDX-License-Identifier: GPL-2.0
/* synthctl add, which sets a trigger that stays. */
#include <errno.h>
#include <glob.h>

#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/plan.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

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
	step.text = arguments_rest(arguments, 1);
	if (*step.text == '!')
		misuse("'synthctl remove EVENT TRIGGER' removes a trigger");
	engine_choose_standing(arguments->measure.engine, !arguments->dry_run);
	event = event_find(arguments->operands.at[0]);
	step.file = event_file(event, "trigger");
	if (strstr(step.text, " if "))
		filter_check(filter_typed(strstr(step.text, " if ") + strlen(" if ")), event);
	if (strstr(step.text, "common_timestamp") && !arguments->force && !arguments->dry_run &&
	    engine->sets_clock && buffer_has_events(step.folder))
		die("a trigger with a timestamp sets the instance's clock and empties its buffer,\n"
		    "which has a trace in it. Use --instance NAME, or --force");
	if (arguments->dry_run)
		return arguments_apply(arguments, &step);
	if (step_run(&step))
		die("%s%s", explain_failure(),
		    errno == EINVAL ? suggest_field(event, step.text) : "");
	return 0;
}

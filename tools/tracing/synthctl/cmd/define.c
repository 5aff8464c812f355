// SPDX-License-Identifier: GPL-2.0
/* synthctl define, which makes a synthetic event that stays. */
#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/plan.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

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
	char *fields = textf("%s", arguments_rest(arguments, 0));
	const char *name = strsep(&fields, " \t");
	struct words declarations = words_split(fields, ";,");

	if (!declarations.nr)
		misuse("define takes a NAME and fields, as in: define wake 'pid_t pid; u64 ns'");
	if (!is_name(name) || owner_of(name))
		misuse("'%s' cannot name an event", name);
	engine_choose_standing(arguments->measure.engine, !arguments->dry_run);
	if (tfs_has(textf("events/synthetic/%s", name)))
		die("'%s' is already defined; 'synthctl remove %s' removes it", name, name);
	for (size_t i = 0; i < declarations.nr; i++)
		declarations.at[i] = declare(declarations.at[i]);
	return arguments_apply(arguments, &(struct step){
		"", "synthetic_events", textf("%s %s", name, words_join(&declarations, "; ")),
	});
}

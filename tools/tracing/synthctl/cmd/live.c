// SPDX-License-Identifier: GPL-2.0
/* Reading the histograms of an event from each engine that keeps triggers. */
#include <errno.h>
#include <tracefs.h>
#include <unistd.h>

#include "cmd/live.h"
#include "engine/engine.h"
#include "read/read.h"
#include "tracefs/files.h"
#include "tracefs/flags.h"
#include "util/error.h"

/**
 * struct search - one operand
 * @doc: gets the histograms
 * @folder: of the instance
 * @typed: NAME, SYSTEM:NAME or SYSTEM/NAME
 * @found: some engine has such an event
 */
struct search {
	struct document *doc;
	const char *folder;
	const char *typed;
	bool found;
};

/*
 * hist_json counts all that a trigger loses, but not the events that a probe has missed.
 * @format is the event's, or NULL.
 */
void live_check_losses(struct document *doc, const char *format)
{
	for (size_t i = 0; format && i < doc->nr; i++)
		doc->results[i]->lost_complete = !strstr(format, " __probe_");
}

static int read_control(struct document *doc, const char *path)
{
	autofree char *text = engine_read(path);

	if (!text)
		return fail("%s: %m", path);
	if (document_salvage_text(doc, text, strlen(text)))
		return fail("%s: %s", path, last_error());
	return 0;
}

/* hist_json has the losses, and quotes its strings. Only hist has the last error. */
static int read_tables(struct document *doc, const char *folder, const char *format)
{
	if (engine->name) {
		if (read_control(doc, textf("%s/hist_json", folder)))
			return -1;
		live_check_losses(doc, format);
		if (doc->nr)
			return 0;
		document_clear(doc);
	}
	return read_control(doc, textf("%s/hist", folder));
}

static void take_over(struct document *doc, struct document *from)
{
	for (size_t i = 0; i < from->nr; i++)
		document_add(doc, from->results[i]);
	from->nr = 0;
	doc->gap = doc->gap ?: must_copy(from->gap);
	doc->error = doc->error ?: must_copy(from->error);
	doc->last_command = doc->last_command ?: must_copy(from->last_command);
	document_clear(from);
}

static int read_event(struct search *search, const char *system, const char *name)
{
	const char *folder = textf("%sevents/%s/%s", search->folder, system, name);
	autofree char *triggers = engine_read(textf("%s/trigger", folder));
	autofree char *format = NULL;
	struct document own = {};

	if (!triggers)
		return errno == ENOENT ? 0 : fail("%s: %m", folder);
	search->found = true;
	format = engine_read(textf("%s/format", folder));
	if (read_tables(&own, folder, format))
		return -1;
	for (size_t i = 0; i < own.nr; i++) {
		own.results[i]->engine = must_copy(engine->name);
		own.results[i]->event = must_format("%s:%s", system, name);
		result_name_flags(own.results[i], system, name);
	}
	take_over(search->doc, &own);
	return 0;
}

static int read_engine(void *data)
{
	struct search *search = data;
	struct words parts = words_split(search->typed, ":/"), events;
	const char *title = NULL;

	if (parts.nr == 2)
		return read_event(search, parts.at[0], parts.at[1]);
	events = engine_events();
	for (size_t i = 0; i < events.nr; i++) {
		if (strcmp(strchr(events.at[i], ':') + 1, search->typed))
			continue;
		if (title)
			return fail("%s: several systems have this event; write SYSTEM:%s",
				    search->typed, search->typed);
		title = events.at[i];
	}
	return title ? read_event(search, words_split(title, ":").at[0], search->typed) : 0;
}

/* Adds the histograms of @event to @doc. Returns 0 or -1. */
int live_read(struct document *doc, const struct arguments *args, const char *event)
{
	struct search search = { doc, instance_folder(args->instance), event };
	const char *events;

	/* Asked in any other way, libtracefs would mount it. */
	if (tracefs_tracing_dir_is_mounted(false, NULL) <= 0)
		return fail("%s: no such file; and to show an event, tracefs must be mounted",
			    event);
	events = tfs_path(textf("%sevents", search.folder));
	if (access(events, R_OK))
		return fail("%s: no such file; and to show an event: %s: %m", event, events);
	if (engine_visit_standing(args->measure.engine, read_engine, &search))
		return -1;
	if (!search.found && args->measure.engine)
		return fail("%s: no such file, and no such event in the %s engine", event,
			    args->measure.engine);
	return search.found ? 0 : fail("%s: no such file or event", event);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The row of the table of engines for a recording, and what the user is told of the events
 * that it lacks: always with the line that would record all that is needed.
 */
#include <errno.h>

#include "engine/engine.h"
#include "plan/probe.h"
#include "record/recording.h"
#include "run/replay.h"
#include "system/names.h"
#include "system/symbols.h"
#include "user/user.h"
#include "util/error.h"

/* A longer pause is more likely a damaged time, and its empty results would have no end. */
#define MAX_EMPTY_INTERVALS 100000

/* "trace-cmd extract" saves the format of every event, whether it was enabled or not. */
#define ALL_FORMATS 500

/* They tell the names of tasks, and which belong to a target. */
static const char *const of_tasks[] = {
	"task:task_newtask", "task:task_rename", "sched:sched_process_exec",
	"sched:sched_process_exit",
};

static const struct options *options;
static struct engine engine_recorded;

static void add_once(struct words *words, const char *word)
{
	if (!words_have(words, word))
		words_add(words, word);
}

/* The events of block I/O are made from many, and the other events of ours need none. */
static const char *record_line(const struct words *events, const struct words *with_stacks)
{
	struct words all = {}, line = {};

	for (size_t i = 0; i < events->nr; i++) {
		const char *event = events->at[i];

		if (skip_prefix(event, "synthtrace:io_") || skip_prefix(event, "block:"))
			add_once(&all, words_have(with_stacks, event) ? event : "block");
		else if (!skip_prefix(event, "synthtrace:") && !skip_prefix(event, "ftrace:"))
			add_once(&all, event);
	}
	for (size_t i = 0; i < countof(of_tasks); i++)
		add_once(&all, of_tasks[i]);
	words_add(&line, "trace-cmd record -C mono");
	for (size_t i = 0; i < all.nr; i++)
		words_add(&line, textf("-e %s%s", shell_quoted(all.at[i]),
				       words_have(with_stacks, all.at[i]) ? " -R stacktrace" : ""));
	return words_join(&line, " ");
}

static const char *complaint(const struct words *lacking, const char *hint, const char *line)
{
	return textf("%s does not have %s%s Record what is needed with: %s", options->input,
		     words_join(lacking, ", "), *hint ? hint : ".", line);
}

/* @typed is "EVENT [if FILTER]", with SYSTEM:NAME, SYSTEM/NAME or NAME. */
static const char *title_of(const char *typed)
{
	struct words parts = words_split(typed, BLANKS);

	parts = words_split(parts.nr ? parts.at[0] : "", ":/");
	if (names_probe(typed))
		misuse("a probe cannot be added to a recording: '%s'", typed);
	return words_join(&parts, ":");
}

static bool has_event(const struct words *all, const char *title)
{
	for (size_t i = 0; i < all->nr; i++)
		if (!strcmp(all->at[i], title) || !strcmp(strchr(all->at[i], ':') + 1, title))
			return true;
	return false;
}

static bool will_have_stacks(void)
{
	const char *by = options->by ?: options->key;

	return by ? !!strstr(by, "stack") : words_have(&options->operands, "offcpu");
}

static void require(const struct words *typed)
{
	struct words all = engine_events(), events = {}, lacking = {}, with_stacks = {};
	const char *hint = "";

	for (size_t i = 0; i < typed->nr; i++)
		add_once(&events, title_of(typed->at[i]));
	if (options->switch_on)
		add_once(&events, title_of(options->switch_on));
	if (options->switch_off)
		add_once(&events, title_of(options->switch_off));
	for (size_t i = 0; i < events.nr; i++)
		if (!has_event(&all, events.at[i]))
			words_add(&lacking, events.at[i]);
	if (!lacking.nr)
		return;
	if (words_have(&options->operands, lacking.at[0]))
		hint = words_nearest(&all, lacking.at[0]);
	if (will_have_stacks())
		words_add(&with_stacks, events.at[0]);
	die("%s", complaint(&lacking, hint, record_line(&events, &with_stacks)));
}

static void list_events(struct words *events)
{
	recording_events(events);
	engine_user.events(events);
}

static char *read_file(const char *path, bool drain)
{
	char system[128], name[128], *text = NULL;
	int end = 0;

	if (engine_has_file(path))
		text = engine_user.read(path, drain);
	else
		errno = ENOENT;
	if (text || sscanf(path, "events/%127[^/]/%127[^/]/format%n", system, name, &end) != 2 ||
	    !end)
		return text;
	return reader_format(recording_reader(), system, name);
}

static int start(const char *name)
{
	struct wants wants;

	if (engine_user.start(name))
		return -1;
	wants = recording_wants();
	if (!wants.needed.nr)
		return 0;
	errno = ENOENT;
	return fail("%s", printable(complaint(&wants.needed, "",
					      record_line(&wants.events, &wants.with_stacks))));
}

static void refuse_what_is_live(const struct measurement *m)
{
	options_reject(options->command, "a COMMAND", "--input");
	options_reject(options->user, "-u", "--input, as a recording has no users");
	options_reject(options->cgroup, "-G", "--input, as a recording has no cgroups");
	options_reject(options->capture, "--capture", "--input, which has the whole trace already");
	options_reject(m->is_printed, "--dry-run", "--input, which changes nothing");
	options_reject(options->engine && strcmp(options->engine, engine_user.name),
		       textf("--engine %s", options->engine), "--input");
}

void replay_open(const struct measurement *m)
{
	options = m->options;
	refuse_what_is_live(m);
	if (recording_open(options->input))
		die("%s", last_error());
	names_use_recording(recording_comm);
	symbols_use(recording_kallsyms);
	engine_recorded = engine_user;
	engine_recorded.is_recorded = true;
	engine_recorded.if_missed = "the recording lost events; trace-cmd record -b gives it room";
	engine_recorded.cannot_hear = NULL;
	engine_recorded.require = require;
	engine_recorded.events = list_events;
	engine_recorded.read = read_file;
	engine_recorded.start = start;
	engine = &engine_recorded;
}

int replay_until(uint64_t time, uint64_t interval)
{
	uint64_t pause = recording_next() - reader_time(recording_reader());

	errno = EINVAL;
	if (interval && recording_next() != UINT64_MAX && pause / interval > MAX_EMPTY_INTERVALS)
		return fail("%s has no record for %llu seconds: it is damaged, or -I is too short",
			    printable(options->input), pause / NS_PER_SECOND);
	return recording_play(time);
}

void replay_add_notes(struct result *result)
{
	struct words all = {}, lacking = {};
	struct wants wants = recording_wants();

	recording_events(&all);
	for (size_t i = 0; i < wants.helpful.nr; i++)
		words_add(&lacking, wants.helpful.at[i]);
	for (size_t i = 0; all.nr > ALL_FORMATS && i < wants.silent.nr; i++)
		words_add(&lacking, wants.silent.at[i]);
	if (wants.lacks_stacks)
		words_add(&lacking, "stacks");
	if (recording_has_strays())
		result_add_note(result,
				"the recording has records of no known event: is it damaged?");
	if (lacking.nr)
		result_add_note(result,
				textf("the recording has no %s, so details may be missing; use %s",
				      words_join(&lacking, ", "),
				      record_line(&wants.events, &wants.with_stacks)));
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The engine that runs the hist triggers. It may be built into the kernel, be the
 * module, or be part of synthctl. One engine is in use at a time, and all that is
 * written to it or read from it goes through the functions here.
 *
 * Paths and folders are those of tracefs; see tracefs/files.h. An engine has its own
 * "control files" at these paths, at the top and in each instance:
 *
 *	synthetic_events  error_log  hist_target  hist_census  hist_states  hist_stacks
 *	hist_calls, which only an engine in the kernel can have
 *	events/SYSTEM/EVENT/{trigger,hist,hist_json,hist_drain,hist_waiting}
 *	events/synthetic/NAME/{enable,filter,format}  events/synthtrace/NAME/format
 *
 * Any other path leads to tracefs, whichever engine is in use.
 */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "util/words.h"

/**
 * struct engine - one row of the table of engines
 * @name: as --engine and a result give it; NULL for stock's triggers
 * @is_recorded: its events come from a file. There is no tracefs and no instance, so
 *	every format is read through @read, and only control files can be written.
 * @sets_clock: a trigger with a timestamp sets its instance's clock, which empties the buffer
 * @has_tracepoints: its own events are also those of tracefs, which can record them
 * @takes_uprobes: tracefs cannot record a uprobe while this engine hears it
 * @file_system: the type of the file system that has its control files, or NULL if no
 *	other program can reach them
 * @mount_point: where users mount that; NULL for tracefs
 * @if_missed: the note for a result whose tables have missed events; NULL if it misses none
 * @open: gets it ready. Returns 0, or -1 with the cause in last_error(). errno is then
 *	ENOENT if the engine is just not there, which is nothing to tell the user. Without
 *	@may_load it changes nothing in the kernel, and returns 1 if that is all that is
 *	lacking. It can then give the formats of events, but has no triggers.
 * @close: optional; undoes @open
 * @cannot_hear: optional; the reason why it cannot have a trigger on the event
 *	SYSTEM:NAME, or NULL if it can. The plan may be going to define the event.
 * @events: optional; adds, as SYSTEM:NAME, the events that tracefs does not list
 * @require: optional; ends the program, with advice, unless it has all these events. Each is
 *	as the user typed it.
 * @triggered: optional; the events of the instance @folder that may have triggers, as
 *	SYSTEM:NAME. An engine without it keeps no trigger beyond the end of the process.
 * @write: appends one command to a control file, or truncates it if @text is NULL.
 *	Returns 0, or -1 with errno set. A refusal is explained in the instance's error_log.
 * @read: returns the text of a control file, to be freed, or NULL with errno set. With
 *	@drain it is read as if it were open for writing too. It has all events up to now.
 * @start: optional; called once the plan of the run @name is in place, before COMMAND
 *	starts. Returns 0, or -1 with the cause in last_error().
 * @stop: optional; called after the last reading, before the plan is taken back. It is
 *	also called if @start failed or was never reached.
 */
struct engine {
	const char *name;
	bool is_recorded;
	bool sets_clock;
	bool has_tracepoints;
	bool takes_uprobes;
	const char *file_system;
	const char *mount_point;
	const char *if_missed;
	int (*open)(bool may_load);
	void (*close)(void);
	const char *(*cannot_hear)(const char *event);
	void (*events)(struct words *events);
	void (*require)(const struct words *events);
	struct words (*triggered)(const char *folder);
	int (*write)(const char *path, const char *text);
	char *(*read)(const char *path, bool drain);
	int (*start)(const char *name);
	void (*stop)(void);
};

extern const struct engine engine_builtin, engine_module, engine_user;

/* The hist triggers of an unpatched kernel. They can be managed, but serve no measurement. */
extern const struct engine engine_stock;

/* The engine in use. Until one is chosen it is engine_stock, so all paths lead to tracefs. */
extern const struct engine *engine;

/* Whether that is part of synthctl, and so needs no buffer to hand over what it finds. */
static inline bool engine_is_inside(void)
{
	return !engine->file_system;
}

/* Choosing, in choose.c. A failure ends the program. */
struct words engine_names(void);
void engine_choose(const char *name, bool may_load);
void engine_choose_for(const struct words *events);
void engine_choose_standing(const char *name, bool may_load);
int engine_visit_standing(const char *name, int (*visit)(void *data), void *data);

/* The files, in engine.c. */
bool engine_has_file(const char *path);
int engine_append(const char *folder, const char *file, const char *text);
void engine_truncate(const char *path);
char *engine_read(const char *path);
char *engine_drain(const char *path);
struct words engine_lines(const char *path);
struct words engine_events(void);
void explain_purpose(const char *what);
const char *explain_failure(void);

/* Lines for a shell, in shell.c. The engine must have a file system. */
void engine_print_mount(void);
void engine_print_unmount(void);
const char *engine_shell_path(const char *folder, const char *file);

#endif /* ENGINE_ENGINE_H */

// SPDX-License-Identifier: GPL-2.0
/* Stands in for record/, and fails the test if the engine turns to the running kernel. */
#include "record/live.h"
#include "record/recording.h"
#include "script.h"
#include "system/syscalls.h"
#include "tracefs/files.h"

#define MAX_FIELDS	7
#define NAME		16

/* Each field takes NAME bytes of the record, whatever its size. One of that size is a string. */
static const struct {
	const char *system, *name;
	struct {
		const char *name;
		int size;
	} fields[MAX_FIELDS + 1];
} events[] = {
	[SWITCH] = { "sched", "sched_switch", {
		{ "prev_comm", NAME }, { "prev_pid", 4 }, { "prev_prio", 4 }, { "prev_state", 8 },
		{ "next_comm", NAME }, { "next_pid", 4 }, { "next_prio", 4 } } },
	[WAKING] = { "sched", "sched_waking", { { "pid", 4 } } },
	[WAKEUP] = { "sched", "sched_wakeup", {
		{ "pid", 4 }, { "prio", 4 }, { "target_cpu", 4 } } },
	[MIGRATE] = { "sched", "sched_migrate_task", { { "pid", 4 }, { "dest_cpu", 4 } } },
	[BIRTH] = { "task", "task_newtask", {
		{ "pid", 4 }, { "comm", NAME }, { "clone_flags", 8 } } },
	[RENAME] = { "task", "task_rename", {
		{ "pid", 4 }, { "oldcomm", NAME }, { "newcomm", NAME } } },
	[EXEC] = { "sched", "sched_process_exec", { { "pid", 4 }, { "old_pid", 4 } } },
	[EXIT] = { "sched", "sched_process_exit", { { "pid", 4 } } },
	[ENTER] = { "raw_syscalls", "sys_enter", { { "id", 8 } } },
	[RETURN] = { "raw_syscalls", "sys_exit", { { "id", 8 } } },
};

struct data {
	struct record_common common;
	char fields[MAX_FIELDS][NAME];
};

static struct reader {
	struct listener *listeners[NR_EVENTS];
	bool lacks[NR_EVENTS];
	struct reader_client client;
	struct record now;
	int pid;
	struct data foretold[4];
	size_t nr_foretold;
} script;

const struct syscall_name syscall_table[] = { {} };

void script_reset(void)
{
	memset(&script, 0, sizeof(script));
}

void at(uint64_t time, unsigned int cpu, int pid)
{
	script.now = (struct record){ .time = time, .cpu = cpu };
	script.pid = pid;
}

void fire(enum event event, ...)
{
	struct data data = { { event + 1, .pid = script.pid } };
	struct record record = script.now;
	va_list args;

	va_start(args, event);
	for (int i = 0; events[event].fields[i].name; i++) {
		if (events[event].fields[i].size == NAME)
			strscpy(data.fields[i], va_arg(args, const char *), NAME);
		else
			put_unaligned_le64(va_arg(args, int), data.fields[i]);
	}
	va_end(args);
	record.data = &data;
	record.size = sizeof(data);
	for (const struct listener *l = script.listeners[event]; l; l = l->next)
		l->hear(l->data, &record);
}

void lose(uint64_t until, uint64_t count)
{
	script.client.gap(script.client.data,
			  &(struct gap){ script.now.time, until, count, script.now.cpu });
}

void foretell_rename(int pid, const char *old, const char *new)
{
	struct data *data = &script.foretold[script.nr_foretold++];

	put_unaligned_le64(pid, data->fields[0]);
	strscpy(data->fields[1], old, NAME);
	strscpy(data->fields[2], new, NAME);
}

void leave_out(enum event event)
{
	script.lacks[event] = true;
}

const struct listener *last_listener(enum event event)
{
	const struct listener *listener = script.listeners[event];

	while (listener && listener->next)
		listener = listener->next;
	return listener;
}

static int find_event(const char *name)
{
	for (int event = 0; event < NR_EVENTS; event++)
		if (!script.lacks[event] && !strcmp(events[event].name, name))
			return event;
	return -1;
}

char *reader_format(struct reader *reader, const char *system, const char *name)
{
	int event = find_event(name);
	char *text;
	size_t size;
	FILE *out;

	if (event < 0)
		return NULL;
	out = open_memstream(&text, &size);
	fprintf(out, "name: %s\nID: %d\nformat:\n%s\n\n", name, event + 1,
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;");
	for (int i = 0; events[event].fields[i].name; i++) {
		int bytes = events[event].fields[i].size;

		fprintf(out, "\tfield:%s %s%s;\toffset:%zu;\tsize:%d;\tsigned:1;\n",
			bytes == NAME ? "char" : bytes == 8 ? "long" : "int",
			events[event].fields[i].name, bytes == NAME ? "[16]" : "",
			offsetof(struct data, fields[i]), bytes);
	}
	fputs("\nprint fmt: \"\"\n", out);
	fclose(out);
	return text;
}

int reader_listen(struct reader *reader, struct listener *listener)
{
	int event = find_event(listener->name);
	struct listener **place;

	listener->id = event + 1;
	if (event < 0)
		return listener->is_optional ? 0 : -1;
	for (place = &script.listeners[event]; *place && (*place)->order <= listener->order;)
		place = &(*place)->next;
	listener->next = *place;
	*place = listener;
	return 0;
}

void recording_scan(struct listener *listener)
{
	for (size_t i = 0; i < script.nr_foretold; i++)
		listener->hear(listener->data, &(struct record){ .data = &script.foretold[i] });
}

const char *recording_comm(int pid)
{
	return pid < 100 ? "listed" : NULL;
}

struct reader *recording_reader(void)
{
	return &script;
}

void reader_set_client(struct reader *reader, const struct reader_client *client)
{
	script.client = *client;
}

uint64_t reader_time(const struct reader *reader)
{
	return script.now.time;
}

unsigned int reader_cpus(const struct reader *reader)
{
	return 4;
}

bool reader_is_live(const struct reader *reader)
{
	return false;
}

void reader_close(struct reader *reader) { }
void reader_lock(struct reader *reader) { }
void reader_unlock(struct reader *reader) { }
void reader_sync(struct reader *reader) { }

void reader_unlisten(struct reader *reader, struct listener *listener)
{
	abort();
}

struct reader *live_start(const char *folder)
{
	abort();
}

const char *instance_folder(const char *name)
{
	abort();
}

char *tfs_read(const char *path)
{
	abort();
}

struct words tfs_lines(const char *path)
{
	return (struct words){};
}

char *tfs_load(const char *path, bool drain)
{
	abort();
}

int tfs_write(const char *path, const char *text)
{
	abort();
}

bool tfs_lacked_memory(void)
{
	return false;
}

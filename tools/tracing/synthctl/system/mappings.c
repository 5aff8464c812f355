// SPDX-License-Identifier: GPL-2.0
/*
 * Each pid has a history of changes in order of time. A question is answered by reading it
 * backwards as far as an exec, and at a fork going on in the parent's. The kernel does not report
 * munmap(), and need not: code that has been unmapped does not run.
 */
#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>

#include "system/mappings.h"
#include "util/util.h"

/* @mapping is for MAPPED, and @parent for FORKED. */
struct change {
	enum { MAPPED, FORKED, EXECUTED, EXITED } kind;
	pid_t parent;
	uint64_t time;
	struct mapping mapping;
};

/* A child reads the history of its parent, so one that @has_heirs must stay. */
struct history {
	pid_t pid;
	bool has_heirs;
	struct change *changes;
	size_t nr;
};

/* The changes that remain to be read are those before @next. */
struct cursor {
	const struct history *history;
	size_t next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_pid;
static struct history **histories;
static size_t nr_histories;
static struct gap {
	uint64_t from, until;
} *gaps;
static size_t nr_gaps;

static int compare_pids(const void *left, const void *right)
{
	return *(const pid_t *)left - *(const pid_t *)right;
}

static struct history *history_of(pid_t pid)
{
	struct history **found = tfind(&pid, &by_pid, compare_pids);

	return found ? *found : NULL;
}

static size_t count_until(const struct history *history, uint64_t time)
{
	size_t nr = history ? history->nr : 0;

	while (nr && history->changes[nr - 1].time > time)
		nr--;
	return nr;
}

/* A process is born a moment before its fork is reported, and after its pid's last exit. */
static struct cursor cursor_at(pid_t pid, uint64_t time)
{
	const struct history *history = history_of(pid);
	size_t next = count_until(history, time);

	if (history && next < history->nr && history->changes[next].kind == FORKED)
		next++;
	return (struct cursor){ history, next };
}

static const struct mapping *older_mapping(struct cursor *cursor)
{
	while (cursor->history && cursor->next) {
		const struct change *change = &cursor->history->changes[--cursor->next];

		if (change->kind == MAPPED)
			return &change->mapping;
		if (change->kind == EXECUTED)
			break;
		if (change->kind == FORKED) {
			cursor->history = history_of(change->parent);
			cursor->next = count_until(cursor->history, change->time - 1);
		}
	}
	return NULL;
}

static bool overlap(const struct mapping *a, const struct mapping *b)
{
	return a->start < b->end && b->start < a->end;
}

static const struct mapping *latest_in(pid_t pid, uint64_t time, const struct mapping *range)
{
	struct cursor cursor = cursor_at(pid, time);
	const struct mapping *mapping;

	do
		mapping = older_mapping(&cursor);
	while (mapping && !overlap(mapping, range));
	return mapping;
}

static struct history *add_history(pid_t pid)
{
	struct history *history = must_zalloc(1, sizeof(*history));

	history->pid = pid;
	must(tsearch(history, &by_pid, compare_pids));
	histories = must_grow(histories, nr_histories, sizeof(struct history *));
	histories[nr_histories++] = history;
	return history;
}

/* Of several exits in a row only the last matters. */
static void insert(pid_t pid, struct change change)
{
	struct history *history = history_of(pid) ?: add_history(pid);
	size_t at = count_until(history, change.time);

	if (change.kind == EXITED && at && history->changes[at - 1].kind == EXITED) {
		history->changes[at - 1] = change;
		return;
	}
	history->changes = must_grow(history->changes, history->nr, sizeof(change));
	memmove(history->changes + at + 1, history->changes + at,
		(history->nr++ - at) * sizeof(change));
	history->changes[at] = change;
}

static void add_change(pid_t pid, struct change change)
{
	pthread_mutex_lock(&lock);
	insert(pid, change);
	pthread_mutex_unlock(&lock);
}

/* A JIT compiler may make the same memory executable again and again. */
void mappings_add(pid_t pid, uint64_t time, const struct mapping *mapping)
{
	const struct mapping *old;

	pthread_mutex_lock(&lock);
	old = mapping->file ? NULL : latest_in(pid, time, mapping);
	if (!old || old->file || old->start > mapping->start || old->end < mapping->end)
		insert(pid, (struct change){ MAPPED, .time = time, .mapping = *mapping });
	pthread_mutex_unlock(&lock);
}

void mappings_fork(pid_t pid, uint64_t time, pid_t parent)
{
	add_change(pid, (struct change){ FORKED, parent, time });
}

void mappings_exec(pid_t pid, uint64_t time)
{
	add_change(pid, (struct change){ EXECUTED, .time = time });
}

void mappings_exit(pid_t pid, uint64_t time)
{
	add_change(pid, (struct change){ EXITED, .time = time });
}

void mappings_lose(uint64_t from, uint64_t until)
{
	pthread_mutex_lock(&lock);
	gaps = must_grow(gaps, nr_gaps, sizeof(*gaps));
	gaps[nr_gaps++] = (struct gap){ from, until };
	pthread_mutex_unlock(&lock);
}

bool mappings_are_lost(uint64_t time)
{
	bool are_lost = false;

	pthread_mutex_lock(&lock);
	for (size_t i = 0; i < nr_gaps; i++)
		are_lost |= time > gaps[i].from && time < gaps[i].until;
	pthread_mutex_unlock(&lock);
	return are_lost;
}

bool mappings_find(pid_t pid, uint64_t time, uint64_t address, struct mapping *found)
{
	const struct mapping *mapping;

	if (mappings_are_lost(time))
		return false;
	pthread_mutex_lock(&lock);
	mapping = latest_in(pid, time, &(struct mapping){ address, address + 1 });
	if (mapping)
		*found = *mapping;
	pthread_mutex_unlock(&lock);
	return mapping;
}

struct mapping *mappings_list(pid_t pid, uint64_t time, size_t *nr)
{
	const struct mapping *mapping;
	struct mapping *list = NULL;
	struct cursor cursor;

	*nr = 0;
	if (mappings_are_lost(time))
		return NULL;
	pthread_mutex_lock(&lock);
	for (cursor = cursor_at(pid, time); (mapping = older_mapping(&cursor));) {
		size_t i = 0;

		while (i < *nr && !overlap(&list[i], mapping))
			i++;
		if (i < *nr)
			continue;
		list = must_grow(list, *nr, sizeof(*list));
		list[(*nr)++] = *mapping;
	}
	pthread_mutex_unlock(&lock);
	return list;
}

pid_t mappings_parent(pid_t pid, uint64_t time)
{
	struct cursor cursor;
	pid_t parent = 0;

	pthread_mutex_lock(&lock);
	for (cursor = cursor_at(pid, time); cursor.history && cursor.next && !parent;)
		parent = cursor.history->changes[--cursor.next].parent;
	pthread_mutex_unlock(&lock);
	return parent;
}

static void mark_parents(const struct history *history)
{
	for (size_t i = history->nr; i-- && history->changes[i].kind != EXECUTED;) {
		struct history *parent = history_of(history->changes[i].parent);

		if (parent)
			parent->has_heirs = true;
	}
}

static bool has_ended(const struct history *history, uint64_t time)
{
	const struct change *last = &history->changes[history->nr - 1];

	return last->kind == EXITED && last->time < time && kill(history->pid, 0) && errno == ESRCH;
}

void mappings_forget(uint64_t time)
{
	size_t kept = 0;

	pthread_mutex_lock(&lock);
	for (size_t i = 0; i < nr_histories; i++)
		mark_parents(histories[i]);
	for (size_t i = 0; i < nr_histories; i++) {
		struct history *history = histories[i];

		if (history->has_heirs || !has_ended(history, time)) {
			history->has_heirs = false;
			histories[kept++] = history;
			continue;
		}
		tdelete(history, &by_pid, compare_pids);
		free(history->changes);
		free(history);
	}
	nr_histories = kept;
	pthread_mutex_unlock(&lock);
}

// SPDX-License-Identifier: GPL-2.0
/* What all readers share: the lists of listeners, and the lock. */
#include <errno.h>

#include "record/io.h"
#include "record/layout.h"
#include "record/source.h"
#include "util/error.h"
#include "util/util.h"

char *reader_format(struct reader *reader, const char *system, const char *name)
{
	char *format = io_format(system, name);

	return format || !reader ? format : reader->source->format(reader, system, name);
}

/* What someone else records is the kernel's own event, even if the reader can make its like. */
static unsigned int event_id(struct reader *reader, const char *system, const char *name,
			     bool is_passive)
{
	autofree char *format = is_passive ? reader->source->format(reader, system, name) :
					     reader_format(reader, system, name);

	return layout_id(format);
}

/* The source must be able to give formats by now. */
void reader_init(struct reader *reader, const struct source *source, size_t nr_lanes)
{
	pthread_mutexattr_t kind;

	/* A real-time task that starves the holder must not thereby stop the reading. */
	pthread_mutexattr_init(&kind);
	pthread_mutexattr_setprotocol(&kind, PTHREAD_PRIO_INHERIT);
	pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
	pthread_mutex_init(&reader->lock, &kind);
	pthread_mutexattr_destroy(&kind);
	reader->source = source;
	reader->nr_lanes = nr_lanes;
	reader->lanes = must_zalloc(nr_lanes, sizeof(*reader->lanes));
	reader->heap = must_zalloc(nr_lanes, sizeof(*reader->heap));
	reader->stack_id = event_id(reader, "ftrace", "kernel_stack", true);
}

void reader_free_lanes(struct reader *reader)
{
	for (size_t i = 0; i < reader->nr_lanes; i++) {
		for (struct batch *next, *batch = reader->lanes[i].first; batch; batch = next) {
			next = batch->next;
			free(batch);
		}
	}
	free(reader->lanes);
	free(reader->heap);
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	reader_lock(reader);
	io_stop(reader);
	reader_unlock(reader);
	reader->source->close(reader);
}

void reader_set_client(struct reader *reader, const struct reader_client *client)
{
	reader_lock(reader);
	reader->client = *client;
	reader_unlock(reader);
}

static struct audience *audience_of(struct reader *reader, const struct listener *listener)
{
	return &reader->audiences[listener->is_apart];
}

int reader_update(struct reader *reader, struct listener *listener)
{
	struct audience *audience = audience_of(reader, listener);
	unsigned int id = listener->id;

	if (!id)
		return 0;
	audience->wants_stack[id] = false;
	for (const struct listener *l = audience->of[id]; l; l = l->next)
		audience->wants_stack[id] |= l->wants_stack;
	if (is_io_event(id))
		return io_follow(reader);
	return reader->source->follow ? reader->source->follow(reader, listener) : 0;
}

int reader_listen(struct reader *reader, struct listener *listener)
{
	unsigned int id = event_id(reader, listener->system, listener->name, listener->is_passive);
	struct audience *audience;
	struct listener **place;
	int error;

	listener->id = id;
	listener->is_apart &= reader->source->is_live;
	if (!id && reader->source->lack) {
		reader->source->lack(reader, listener);
		return 0;
	}
	if (!id) {
		errno = ENOENT;
		return fail("this kernel has no event %s:%s", listener->system, listener->name);
	}
	audience = audience_of(reader, listener);
	if (id >= audience->nr_ids && !is_io_event(id))
		audience->nr_ids = id + 1;
	for (place = &audience->of[id]; *place && (*place)->order <= listener->order;)
		place = &(*place)->next;
	listener->next = *place;
	*place = listener;
	if (!reader_update(reader, listener))
		return 0;
	error = errno;
	*place = listener->next;
	listener->id = 0;
	errno = error;
	return -1;
}

void reader_unlisten(struct reader *reader, struct listener *listener)
{
	struct listener **place = &audience_of(reader, listener)->of[listener->id];

	while (*place && *place != listener)
		place = &(*place)->next;
	if (!*place)
		return;
	*place = listener->next;
	/* What stays enabled goes with the instance. */
	reader_update(reader, listener);
}

void reader_watch_gaps(struct reader *reader, struct listener *listener)
{
	reader_lock(reader);
	listener->next = reader->watchers;
	reader->watchers = listener;
	reader_unlock(reader);
}

void reader_lock(struct reader *reader)
{
	pthread_mutex_lock(&reader->lock);
}

void reader_unlock(struct reader *reader)
{
	pthread_mutex_unlock(&reader->lock);
}

void reader_sync(struct reader *reader)
{
	if (reader->source->sync)
		reader->source->sync(reader);
}

uint64_t reader_time(const struct reader *reader)
{
	return reader->time;
}

unsigned int reader_cpus(const struct reader *reader)
{
	return reader->nr_cpus;
}

bool reader_is_live(const struct reader *reader)
{
	return reader->source->is_live;
}

// SPDX-License-Identifier: GPL-2.0
/* A sample is large, so a thread of its own turns each into a short walk until its record comes. */
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/queue.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "system/map_watch.h"
#include "system/perf_rings.h"
#include "tracefs/files.h"
#include "user/formats.h"
#include "user/ids.h"
#include "user/samples.h"
#include "user/watch.h"
#include "util/error.h"

#define MAX_SAMPLED	16

/* The buffers of one event: each of them, and all together. */
#define MAX_RING_BYTES	(4UL << 20)
#define MIN_RING_BYTES	(256UL << 10)
#define ALL_RING_BYTES	(32UL << 20)

/* A buffer with less room than this may have had none for a sample. */
#define SAMPLE_BYTES	(2 * WALK_COPY_BYTES)

/* Samples whose records never come, as those of tasks outside the target, must not pile up. */
#define MAX_QUEUED	32768

/* How long a sample that comes after its record is waited for. */
#define MAX_NAPS	10
#define NAP_US		100

/* One without a @walk stands for samples that were lost after @time. */
struct queued {
	u64 time;
	s32 tid;
	struct walk *walk;

	STAILQ_ENTRY(queued) link;
};

/* @heard is the time of the last that was added. */
struct queue {
	STAILQ_HEAD(, queued) list;
	size_t nr;
	u64 heard;
};

/**
 * struct sampled - an event that is sampled
 * @watch: sees each of its records before any other listener. It comes first.
 * @filter: selects the occurrences, or is NULL
 * @comes_late: it is a probe, whose sample is taken after its record
 * @queues: one for each CPU
 */
static struct sampled {
	struct watch watch;
	char *filter;
	bool comes_late;
	struct queue *queues;
} sampled[MAX_SAMPLED];

static size_t nr_sampled;
static bool has_too_many;

/* Protects the reading of @rings, which are those of @sampled, and the queues. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct perf_rings rings[MAX_SAMPLED];
static struct perf_watch reader;

/* For each CPU, its last record of such an event. */
static struct last {
	struct sampled *event;
	u64 time;
	s32 pid;
} *lasts;

void samples_want(const char *system, const char *name, const char *filter)
{
	for (struct sampled *event = sampled; event < sampled + nr_sampled; event++) {
		if (strcmp(event->watch.listener.system, system) ||
		    strcmp(event->watch.listener.name, name))
			continue;
		free(event->filter);
		event->filter = NULL;
		return;
	}
	has_too_many |= nr_sampled == MAX_SAMPLED;
	if (!has_too_many)
		sampled[nr_sampled++] = (struct sampled){ { { system, name } }, must_copy(filter) };
}

static void drop_first(struct queue *queue)
{
	struct queued *first = STAILQ_FIRST(&queue->list);

	STAILQ_REMOVE_HEAD(&queue->list, link);
	queue->nr--;
	free(first->walk);
	free(first);
}

static void enqueue(struct queue *queue, struct queued content)
{
	struct queued *queued = must(malloc(sizeof(*queued)));

	*queued = content;
	STAILQ_INSERT_TAIL(&queue->list, queued, link);
	queue->heard = content.time;
	if (++queue->nr > MAX_QUEUED)
		drop_first(queue);
}

/* The kernel tells of a loss only with the next sample, so a buffer that was full counts as one. */
static void read_ring(struct perf_ring *ring, struct queue *queue)
{
	const struct perf_event_mmap_page *page = ring->page;
	u64 end = page ? __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) : 0;
	bool was_full;

	if (!page || page->data_tail == end)
		return;
	was_full = end - page->data_tail > page->data_size - SAMPLE_BYTES;
	map_watch_update();
	while (page->data_tail < end) {
		autofree struct perf_event_header *header = perf_ring_take(ring);
		const struct walk_sample *sample = (const void *)header;

		if (header->type == PERF_RECORD_SAMPLE)
			enqueue(queue, (struct queued){
				sample->time, sample->tid, walk_of_sample(sample),
			});
		else if (header->type == PERF_RECORD_LOST)
			enqueue(queue, (struct queued){ queue->heard });
	}
	if (was_full)
		enqueue(queue, (struct queued){ queue->heard });
}

static void read_all(void)
{
	for (size_t i = 0; i < nr_sampled; i++) {
		for (size_t cpu = 0; cpu < rings[i].nr; cpu++) {
			pthread_mutex_lock(&lock);
			read_ring(&rings[i].at[cpu], &sampled[i].queues[cpu]);
			pthread_mutex_unlock(&lock);
		}
	}
}

/* Leaves the last that is not later than @time at the head. */
static void skip_to(struct queue *queue, u64 time)
{
	while (queue->nr > 1 && STAILQ_NEXT(STAILQ_FIRST(&queue->list), link)->time <= time)
		drop_first(queue);
}

static void hear(void *data, const struct record *record)
{
	struct sampled *event = data;

	lasts[record->cpu] = (struct last){ event, record->time, record_pid(record) };
	pthread_mutex_lock(&lock);
	skip_to(&event->queues[record->cpu], record->time);
	pthread_mutex_unlock(&lock);
}

/* Returns false if the sample has yet to come. Otherwise it sets @walk, unless that was lost. */
static bool find(const struct last *last, unsigned int cpu, struct walk **walk)
{
	struct queue *queue = &last->event->queues[cpu];
	const struct queued *queued;

	pthread_mutex_lock(&lock);
	if (queue->heard <= last->time)
		read_ring(&rings[last->event - sampled].at[cpu], queue);
	skip_to(queue, last->time);
	queued = STAILQ_FIRST(&queue->list);
	if (queued && last->event->comes_late && queued->time < last->time) {
		const struct queued *next = STAILQ_NEXT(queued, link);

		queued = queued->walk || !next ? next : queued;
	}
	/* In its last moments a thread has no id any more. */
	if (queued && queued->walk && (queued->tid == id_to_ours(last->pid) || queued->tid < 0) &&
	    (last->event->comes_late || queued->time <= last->time))
		*walk = walk_copy(queued->walk);
	pthread_mutex_unlock(&lock);
	return queued || !last->event->comes_late;
}

/* An io_issue is made of several records, and gets the stack of its thread's last. */
struct walk *samples_walk(const struct record *record)
{
	const struct last *last = lasts ? &lasts[record->cpu] : NULL;
	struct walk *walk = NULL;

	if (!last || !last->event || last->pid != record_pid(record))
		return NULL;
	for (int nap = 0; !find(last, record->cpu, &walk) && nap < MAX_NAPS; nap++)
		usleep(NAP_US);
	return walk;
}

/* A uprobe serves either tracefs or perf, so perf gets a twin. Returns NULL for another probe. */
static struct format *define_twin(const struct listener *event)
{
	const char *name = textf(":%s/%s ", event->system, event->name);
	const char *twin = textf("twin_%s", event->name);
	struct words probes = tfs_lines("uprobe_events");

	for (size_t i = 0; i < probes.nr; i++) {
		const char *place = skip_prefix(probes.at[i] + 1, name);

		if (place)
			tfs_write("dynamic_events",
				  textf("%c:%s/%s %s", *probes.at[i], run_name, twin, place));
	}
	return format_load(run_name, twin);
}

static bool is_probe(const struct format *format)
{
	return format->nr_fields && skip_prefix(format->fields->name, "__probe_");
}

/* Returns the id of the event that perf is to sample, or 0 if the kernel lacks it. */
static unsigned int prepare(struct sampled *event)
{
	const struct listener *listener = &event->watch.listener;
	struct format *format = format_load(listener->system, listener->name);
	struct format *twin;
	unsigned int id;

	if (!format)
		return 0;
	event->comes_late = is_probe(format);
	twin = event->comes_late ? define_twin(listener) : NULL;
	id = (twin ?: format)->id;
	if (twin)
		format_free(twin);
	format_free(format);
	return id;
}

/* A filter only saves work, so the kernel may refuse it. */
static int open_event(struct sampled *event, struct perf_rings *own)
{
	struct listener *listener = &event->watch.listener;
	struct perf_event_attr attr = walk_attributes(prepare(event));
	size_t bytes = MAX_RING_BYTES;

	if (!attr.config)
		return 0;
	while (bytes > MIN_RING_BYTES && bytes * get_nprocs() > ALL_RING_BYTES)
		bytes /= 2;
	attr.watermark = 1;
	attr.wakeup_watermark = bytes / 8;
	if (perf_rings_open(own, &attr, bytes))
		return fail("perf cannot take the user stacks of %s:%s: %m", listener->system,
			    listener->name);
	event->queues = must_zalloc(own->nr, sizeof(*event->queues));
	for (size_t cpu = 0; cpu < own->nr; cpu++) {
		STAILQ_INIT(&event->queues[cpu].list);
		if (event->filter && own->at[cpu].fd >= 0)
			ioctl(own->at[cpu].fd, PERF_EVENT_IOC_SET_FILTER, event->filter);
	}
	listener->is_passive = true;
	listener->order = ORDER_SAMPLES;
	listener->hear = hear;
	return watch_start(&event->watch);
}

int samples_start(void)
{
	if (!nr_sampled)
		return 0;
	if (!reader_is_live(run_reader))
		return fail("a recording has no user stacks");
	if (has_too_many)
		return fail("the user engine has user stacks for at most %d events", MAX_SAMPLED);
	lasts = must_zalloc(hist_user_cpus, sizeof(*lasts));
	for (size_t i = 0; i < nr_sampled; i++)
		if (open_event(&sampled[i], &rings[i]))
			return -1;
	return perf_watch_start(&reader, rings, nr_sampled, read_all) ?
		fail("cannot read user stacks: %m") : 0;
}

/* The reader of the records has been closed. */
void samples_stop(void)
{
	perf_watch_stop(&reader);
	for (size_t i = 0; i < nr_sampled; i++) {
		for (size_t cpu = 0; cpu < rings[i].nr; cpu++)
			while (sampled[i].queues[cpu].nr)
				drop_first(&sampled[i].queues[cpu]);
		perf_rings_close(&rings[i]);
		free(sampled[i].queues);
		free(sampled[i].filter);
	}
	nr_sampled = 0;
	free(lasts);
	lasts = NULL;
}

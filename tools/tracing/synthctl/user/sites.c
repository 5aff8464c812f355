// SPDX-License-Identifier: GPL-2.0
/* Nothing is recorded until all triggers are in place, and none can be added after that. */
#include <hist/glue/standalone/task_time.h>

#include "record/io_events.h"
#include "record/recording.h"
#include "tracefs/files.h"
#include "user/census.h"
#include "user/formats.h"
#include "user/needs.h"
#include "user/samples.h"
#include "user/sites.h"
#include "user/stacks.h"
#include "user/states.h"
#include "user/tasks.h"
#include "user/watch.h"
#include "util/error.h"

/**
 * struct tap - connects a site to the reader
 * @site: the site
 * @format: that of its event
 * @node: its place among all taps
 * @listener: its @id is set while it listens
 * @filter: what @listener asks the kernel for, or NULL
 * @peeks: a filter of the site reads a string through a pointer, which only the kernel can do
 * @heard: how many records it has been given
 */
struct tap {
	struct hist_site *site;
	struct format *format;
	struct list_head node;
	struct listener listener;
	char *filter;
	bool peeks;
	u64 heard;
};

const struct record *running;

static LIST_HEAD(taps);

/* Records before @opened are ignored. From then on, those before @deaf_until are missed. */
static u64 opened = U64_MAX, deaf_until = U64_MAX;

/* Set while a command is compiled, until its site is told. */
static bool is_peeking;

static bool is_own(const struct hist_site *site, const char *name)
{
	return !strcmp(site->system, OWN_SYSTEM) && !strcmp(site->name, name);
}

int hist_home_open_site(struct hist_site *site)
{
	struct format *format;
	struct tap *tap;

	if (is_own(site, CENSUS_EVENT)) {
		census_describe(site);
		return 0;
	}
	if (is_own(site, HIST_TASK_TIME_NAME)) {
		states_describe(site);
		return 0;
	}
	format = format_load(site->system, site->name);
	if (!format)
		return -ENOENT;
	tap = must_zalloc(1, sizeof(*tap));
	*tap = (struct tap){ site, format };
	list_add_tail(&tap->node, &taps);
	site->home = tap;
	site->id = format->id;
	site->fields = format->fields;
	site->nr_fields = format->nr_fields;
	site->print_format = format->print_format;
	return 0;
}

void hist_home_close_site(struct hist_site *site)
{
	struct tap *tap = site->home;

	if (!tap)
		return;
	if (tap->listener.id)
		reader_unlisten(run_reader, &tap->listener);
	list_del(&tap->node);
	format_free(tap->format);
	free(tap->filter);
	free(tap);
}

int hist_home_listen(struct hist_site *site, struct hist_error *error)
{
	struct tap *tap = site->home;

	if (error && run_reader)
		return hist_fail(error, -EBUSY, NULL, "The measurement has already begun");
	if (tap)
		tap->peeks |= is_peeking;
	is_peeking = false;
	return 0;
}

bool hist_strings_readable(void)
{
	is_peeking = !recording_reader();
	return is_peeking;
}

/* leave_to_kernel() takes away each filter that would call these. */
char *hist_string_get(unsigned long address, bool is_user)
{
	return NULL;
}

void hist_string_put(char *string)
{
}

static void hear(void *data, const struct record *record)
{
	struct tap *tap = data;

	tap->heard++;
	if (likely(record->time >= deaf_until))
		site_run(tap->site, record);
	else if (record->time >= opened)
		hist_site_lose(tap->site, HIST_MISSED, 1);
}

/* Writeback belongs to the cgroup that wrote the data, and not to that of the kworker. */
static void hear_issue(void *data, const struct record *record)
{
	const struct io_issue *issue = record->data;
	struct task *task = issue->cgroup ? task_find(issue->pid) : NULL;
	u64 own = task ? task->cgroup : 0;

	if (task)
		task_set_cgroup(task, issue->cgroup);
	hear(data, record);
	if (task)
		task_set_cgroup(task, own);
}

static bool passes(void *data, const struct record *record)
{
	const struct tap *tap = data;
	const struct hist_listener *listener;

	running = record;
	hist_user_cpu = record->cpu;
	list_for_each_entry(listener, &tap->site->listeners, node)
		if (!listener->filter || hist_filter_match(listener->filter, record->data))
			return true;
	return false;
}

/* The fields of an I/O's submitter come from the table of tasks. */
static unsigned int needs_of_issue(struct hist_site *site)
{
	if (recording_reader())
		return NEED_NAMES;
	return NEED_NAMES | NEED_TGIDS | (hist_site_mentions(site, "cgroup") ? NEED_CGROUPS : 0);
}

static unsigned int needs_of(bool synthetic)
{
	const struct hist_instance *instance;
	unsigned int needs = 0;
	struct hist_site *site;

	list_for_each_entry(instance, &hist_instances, node) {
		list_for_each_entry(site, &instance->sites, node) {
			if (list_empty(&site->listeners) || !site->synth == synthetic)
				continue;
			needs |= site_needs(site);
			needs |= is_own(site, CENSUS_EVENT) ? NEED_CENSUS | NEED_NAMES : 0;
			needs |= is_own(site, "io_issue") ? needs_of_issue(site) : 0;
		}
	}
	return needs;
}

unsigned int sites_needs(void)
{
	return needs_of(false) | needs_of(true);
}

/* Returns what any listener's filter lets through, or NULL if that is everything. */
static char *either_filter(const struct hist_site *site)
{
	const struct hist_listener *listener;
	char *either = NULL;

	list_for_each_entry(listener, &site->listeners, node) {
		autofree char *before = either;

		if (!listener->filter_text)
			return NULL;
		either = !before || !strcmp(before, listener->filter_text) ?
			must_copy(listener->filter_text) :
			must_format("(%s) || (%s)", before, listener->filter_text);
	}
	return either;
}

/* The kernel can do the filtering alone if all listeners have one filter, and it takes that. */
static int leave_to_kernel(struct tap *tap)
{
	const struct hist_site *site = tap->site;
	const char *file = textf("%sevents/%s/%s/filter", instance_folder(run_name), site->system,
				 site->name);
	struct hist_listener *listener;

	list_for_each_entry(listener, &site->listeners, node) {
		if (!tap->filter || strcmp(listener->filter_text, tap->filter))
			return fail("without the module, a filter on a pointer to a string %s",
				    "must be the only one of its event");
		hist_filter_free(listener->filter);
		listener->filter = NULL;
	}
	return tfs_write(file, tap->filter) ? fail("this kernel refuses the filter: %m") : 0;
}

static int start_tap(struct tap *tap, bool chains_need_stack)
{
	struct hist_site *site = tap->site;

	tap->filter = either_filter(site);
	tap->listener = (struct listener){
		site->system, site->name, tap->filter,
		.wants_stack = chains_need_stack || (site_needs(site) & NEED_STACK),
		.hear = is_own(site, "io_issue") ? hear_issue : hear,
		.passes = passes,
		.data = tap,
	};
	if (tap->peeks && leave_to_kernel(tap))
		return -1;
	return reader_listen(run_reader, &tap->listener);
}

static void want_samples(const struct hist_site *site)
{
	autofree char *filter = either_filter(site);

	if (is_own(site, "io_issue")) {
		samples_want("block", "block_bio_queue", NULL);
		samples_want("block", "block_rq_issue", NULL);
	} else if (is_own(site, "io_done")) {
		samples_want("block", "block_rq_complete", NULL);
		samples_want("block", "block_bio_complete", NULL);
	} else {
		samples_want(site->system, site->name, filter);
	}
}

void sites_want_samples(void)
{
	unsigned int wanted = NEED_USER_STACK | (recording_reader() ? 0 : NEED_USER_PART);
	unsigned int of_chains = needs_of(true);
	const struct tap *tap;

	list_for_each_entry(tap, &taps, node)
		if (!list_empty(&tap->site->listeners) &&
		    (of_chains | site_needs(tap->site)) & wanted)
			want_samples(tap->site);
}

/* A synthetic event has the stack of whichever event caused it. */
int sites_start(void)
{
	bool chains_need_stack = needs_of(true) & NEED_STACK;
	struct tap *tap;
	int status = 0;

	list_for_each_entry(tap, &taps, node) {
		reader_lock(run_reader);
		if (!status && !list_empty(&tap->site->listeners))
			status = start_tap(tap, chains_need_stack);
		reader_unlock(run_reader);
	}
	return status;
}

void sites_open(u64 time)
{
	opened = time;
	deaf_until = time;
}

/* The reader has been closed, so it need not be told. */
void sites_stop(void)
{
	struct tap *tap;

	list_for_each_entry(tap, &taps, node)
		tap->listener.id = 0;
	sites_open(U64_MAX);
}

/* Nobody knows which events were lost, so they are counted once, for the likeliest. */
static void count_lost(u64 count)
{
	struct tap *tap, *busiest = NULL;

	list_for_each_entry(tap, &taps, node)
		if (hist_first_on(tap->site) && (!busiest || tap->heard >= busiest->heard))
			busiest = tap;
	if (states_site())
		hist_site_lose(states_site(), HIST_MISSED, count);
	else if (busiest)
		hist_site_lose(busiest->site, HIST_MISSED, count);
}

/* Each waiting start may have ended in the gap. Returns whether any histogram keeps starts. */
static bool forget_starts(void)
{
	bool pairs = false;
	struct hist *hist;
	u64 forgotten = 0;

	list_for_each_entry(hist, &hist_all, node) {
		if (hist->store && hist->readers) {
			forgotten += hist_store_forget(hist->store);
			pairs = true;
		}
	}
	count_lost(forgotten);
	return pairs;
}

/* The other CPUs go on during a gap. A count can use their records, but a pair cannot. */
void sites_note_gap(const struct gap *gap, u64 until)
{
	if (until <= opened)
		return;
	count_lost(gap->lost);
	if (forget_starts() || gap->is_apart)
		deaf_until = max(deaf_until, until);
}

void sites_note_unpaired(unsigned int id, u64 count)
{
	struct tap *tap;

	list_for_each_entry(tap, &taps, node)
		if (tap->listener.id == id && reader_time(run_reader) >= opened)
			hist_site_lose(tap->site, HIST_MISSED, count);
}

void hist_unwind(const struct hist_event *event, unsigned long *stack, unsigned int depth)
{
	stack_of_record(running, stack, depth);
}

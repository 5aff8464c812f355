// SPDX-License-Identifier: GPL-2.0
/*
 * The row of the user engine. The reader's thread runs the triggers, so each use of a control
 * file first waits for the records so far, and then holds the reader's lock.
 */
#include <hist/glue/standalone/stacks_file.h>
#include <hist/glue/standalone/task_time.h>
#include <sys/sysinfo.h>

#include "engine/engine.h"
#include "record/live.h"
#include "record/recording.h"
#include "system/btf.h"
#include "tracefs/files.h"
#include "user/blocker.h"
#include "user/calls.h"
#include "user/census.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/family.h"
#include "user/formats.h"
#include "user/groups.h"
#include "user/ids.h"
#include "user/needs.h"
#include "user/samples.h"
#include "user/sites.h"
#include "user/sleepers.h"
#include "user/stacks.h"
#include "user/state_events.h"
#include "user/states.h"
#include "user/target.h"
#include "user/user.h"
#include "util/error.h"

/* Programs write to the top instance's trace_marker, from which the kernel's triggers relay. */
#define MARKER_TRIGGER "events/ftrace/print/trigger"

const struct hist_file hist_home_files[] = {
	{ "hist_target", target_file_show, target_file_write, target_file_truncate },
	{ "hist_census", NULL, census_file_write },
	{ "hist_states", states_file_show, states_file_write, states_file_truncate },
	{ "hist_stacks", hist_stacks_file_show, hist_stacks_file_write, hist_stacks_file_truncate },
	{}
};

static struct listener *synthetic_listeners;
static void (*note_snapshot)(void *data, uint64_t value);
static void *snapshot_data;

/* The last write went to tracefs, whose error_log then explains a refusal. */
static bool wrote_relay;

struct reader *user_reader(void)
{
	return run_reader;
}

static void lock(void)
{
	if (!run_reader)
		return;
	reader_sync(run_reader);
	reader_lock(run_reader);
	hist_user_time = reader_time(run_reader);
}

static void unlock(void)
{
	if (run_reader)
		reader_unlock(run_reader);
}

void user_listen(struct listener *listener)
{
	lock();
	listener->next = synthetic_listeners;
	synthetic_listeners = listener;
	unlock();
}

static void tell_snapshot(u64 value)
{
	note_snapshot(snapshot_data, value);
}

void user_on_snapshot(void (*note)(void *data, uint64_t value), void *data)
{
	lock();
	note_snapshot = note;
	snapshot_data = data;
	hist_user_snapshot = note ? tell_snapshot : NULL;
	unlock();
}

int hist_home_start_recording(struct hist_site *site)
{
	return 0;
}

void hist_home_stop_recording(struct hist_site *site)
{
}

/* The record is the last thing in scratch space, since no trigger has run for it yet. */
void hist_home_record(struct hist_site *site, const struct hist_event *event)
{
	struct record record = {
		.time = running->time,
		.data = event->record,
		.size = hist_scratch_top() - event->record,
		.cpu = running->cpu,
	};

	for (const struct listener *l = synthetic_listeners; l; l = l->next)
		if (!strcmp(l->name, site->name))
			l->hear(l->data, &record);
}

static int write_file(const char *path, const char *text)
{
	int err;

	wrote_relay = !recording_reader() && !strcmp(path, MARKER_TRIGGER);
	if (wrote_relay)
		return tfs_write(path, text);
	/* A filter may name CPUs. */
	if (!run_reader)
		hist_user_cpus = recording_reader() ? reader_cpus(recording_reader()) :
						      (unsigned int)get_nprocs_conf();
	lock();
	err = hist_user_write(path, text);
	unlock();
	if (run_reader && census_is_asked()) {
		census_prepare();
		lock();
		census_fire();
		sleepers_forget();
		unlock();
	}
	errno = -err;
	return err ? -1 : 0;
}

static char *read_file(const char *path, bool drain)
{
	struct hist_user_reading reading;
	int err;

	if (wrote_relay && !strcmp(path, "error_log"))
		return tfs_load(path, false);
	lock();
	err = hist_user_take(path, drain, &reading);
	unlock();
	errno = -err;
	return err ? NULL : hist_user_print(&reading);
}

static void note_gap(void *data, const struct gap *gap)
{
	u64 until = gap->is_apart ? facts_recover(gap) : gap->until;

	states_note_gap(until);
	state_events_note_gap(gap);
	if (!gap->is_apart)
		cpus_note_gap(gap);
	sites_note_gap(gap, until);
}

static void note_unpaired(void *data, unsigned int id, uint64_t count)
{
	sites_note_unpaired(id, count);
}

static void describe(void *data, int pid, struct task_facts *facts)
{
	const struct task *task = task_find(pid);

	facts->tgid = task ? task->tgid : -1;
	facts->cgroup = task ? task->cgroup : 0;
	memcpy(facts->comm, facts_comm(pid), COMM_SIZE);
}

static bool is_within(void *data, uint64_t cgroup, uint64_t ancestor)
{
	return group_is_within(cgroup, ancestor);
}

/* To know each thread's system call costs more than all else that task_time needs. */
static bool states_need_calls(void)
{
	return states_site() && hist_site_mentions(states_site(), "syscall");
}

/* A quota is known by its cgroup. */
static unsigned int all_needs(void)
{
	unsigned int needs = sites_needs() | target_needs();

	needs |= states_asked ? NEED_NAMES | NEED_BLOCKERS | NEED_STACK : 0;
	needs |= states_need_calls() ? NEED_COMPAT : 0;
	return needs | ((needs & NEED_BLOCKERS) && !recording_reader() ? NEED_CGROUPS : 0);
}

/* In a container, only the scheduler's events tell the names of the tasks outside it. */
static int start_waits(unsigned int needs)
{
	if (!(needs & (NEED_ON_CPU | NEED_BLOCKERS | NEED_CENSUS)) &&
	    !(ids_are_nested && (needs & NEED_NAMES)))
		return 0;
	return cpus_start(needs & NEED_BLOCKERS) ?: needs & NEED_BLOCKERS ? blockers_start() : 0;
}

static int start_states(void)
{
	if (!states_asked)
		return 0;
	calls_start(states_need_calls());
	return state_events_start();
}

static int start_samples(void)
{
	sites_want_samples();
	if (states_asked)
		state_events_want_samples();
	return samples_start();
}

static int start(const char *name)
{
	static const struct reader_client client = {
		.gap = note_gap, .unpaired = note_unpaired, .describe = describe,
		.is_within = is_within,
	};
	unsigned int needs = all_needs();
	int status;

	if (needs & NEED_STACK)
		stacks_start();
	run_name = name;
	run_reader = recording_reader() ?: live_start(instance_folder(name));
	if (!run_reader)
		return -1;
	reader_set_client(run_reader, &client);
	if (reader_is_live(run_reader))
		btf_know(tfs_lines("hist_offsets"));
	status = start_samples() ?: facts_start(needs) ?: target_start() ?: start_waits(needs) ?:
		 start_states() ?: (last_switches ? 0 : family_filter_start()) ?: sites_start();
	btf_forget();
	if (status)
		return -1;
	census_prepare();
	/* The steps above do without what a kernel lacks, which must not hide this. */
	if (tfs_lacked_memory())
		return fail("cannot set up the user engine: %s", strerror(ENOMEM));
	lock();
	sites_open(reader_time(run_reader));
	census_fire();
	states_begin(reader_time(run_reader));
	state_events_begin(reader_time(run_reader));
	sleepers_forget();
	unlock();
	return 0;
}

static void stop(void)
{
	reader_close(run_reader);
	run_reader = NULL;
	synthetic_listeners = NULL;
	sites_stop();
	states_stop();
	watches_stop();
	samples_stop();
	state_events_stop();
	blockers_stop();
	cpus_stop();
	facts_stop();
}

static int open_engine(bool may_load)
{
	return 0;
}

static void add_events(struct words *events)
{
	words_add(events, OWN_SYSTEM ":io_issue");
	words_add(events, OWN_SYSTEM ":io_done");
	words_add(events, OWN_SYSTEM ":" CENSUS_EVENT);
	words_add(events, OWN_SYSTEM ":" HIST_TASK_TIME_NAME);
}

const struct engine engine_user = {
	.name = "user",
	.if_missed = "events came faster than synthctl could read them; "
		     "the module (package synthtrace-dkms) would have kept up",
	.open = open_engine,
	.events = add_events,
	.write = write_file,
	.read = read_file,
	.start = start,
	.stop = stop,
};

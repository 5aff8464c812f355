// SPDX-License-Identifier: GPL-2.0
/*
 * The source that reads the running kernel's buffers. It has two lanes for each CPU. The
 * second is that of the snapshot, or of the instance for the listeners that are apart.
 */
#include <errno.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "record/enable.h"
#include "record/live.h"
#include "record/pump.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "util/error.h"

/* The size of each CPU's buffer, of all together, and their share of the machine's memory. */
#define MAX_CPU_KB	8192UL
#define MIN_CPU_KB	512UL
#define MAX_TOTAL_KB	131072UL
#define MEMORY_SHARE	16
#define APART_CPU_KB	256

#define RETRY_US	1000

/**
 * struct live - a reader of the kernel's buffers
 * @reader: the common part
 * @folders: the instance, and that for the listeners that are apart, or NULL while it is not made
 * @enabled: what each of the two has been told
 * @buffers: one for each lane
 * @pump: its threads, or NULL
 * @tids: their ids as events give them, or -1
 * @not_ours: a filter that leaves out what they cause, or NULL
 * @is_call: for each id, whether the event is of a system call
 */
struct live {
	struct reader reader;
	const char *folders[2];
	struct enabled *enabled[2];
	struct buffer *buffers;
	struct pump *pump;
	pid_t tids[2];
	const char *not_ours;
	bool is_call[NR_EVENT_IDS];
};

static struct live *live_of(struct reader *reader)
{
	return (struct live *)reader;
}

static bool is_own_call(const struct live *live, const struct record *record)
{
	const struct record_common *common = common_of(record);

	return (common->pid == live->tids[0] || common->pid == live->tids[1]) &&
	       live->is_call[common->type];
}

/* A filter in the kernel would cost every system call of the machine far more than this does. */
static void drop_own_calls(const struct live *live, struct batch *batch)
{
	for (struct record *record = batch->at; record < batch->end; record++)
		if (is_own_call(live, record))
			((struct record_common *)record->data)->type = 0;
}

static enum supply fill(struct reader *reader, struct lane *lane)
{
	struct live *live = live_of(reader);
	struct buffer *buffer = &live->buffers[lane - reader->lanes];
	struct batch *batch;
	enum supply supply;

	if (buffer->pages_fd < 0)
		return SUPPLY_DRY;
	supply = buffer_read(buffer, lane->cpu, &batch);
	if (supply == SUPPLY_BATCH) {
		drop_own_calls(live, batch);
		lane_add(lane, batch);
	}
	return supply;
}

static char *read_format(struct reader *reader, const char *system, const char *name)
{
	autofree char *path = must_format("events/%s/%s/format", system, name);

	return tfs_read(path);
}

static int set(const char *folder, const char *file, const char *text)
{
	if (tfs_write(textf("%s%s", folder, file), text))
		return fail("cannot write %s to %s%s: %m", text, folder, file);
	return 0;
}

static int prepare(const char *folder, unsigned long cpu_kb)
{
	/* An instance takes over the options of the top one. A kernel may lack some. */
	static const char *const options[] = {
		"overwrite", "markers", "nostacktrace", "nouserstacktrace", "norecord-cmd",
		"norecord-tgid",
	};

	for (size_t i = 0; i < countof(options); i++)
		set(folder, "trace_options", options[i]);
	return set(folder, "trace_clock", "mono") ?:
	       set(folder, "buffer_size_kb", textf("%lu", cpu_kb)) ?:
	       set(folder, "buffer_percent", PUMP_ALARM_PERCENT);
}

/* Opens the first or the second lane of each CPU. */
static int open_lanes(struct live *live, bool second, const char *folder, bool snapshot)
{
	struct buffer *buffers = &live->buffers[second * live->reader.nr_cpus];

	for (unsigned int cpu = 0; cpu < live->reader.nr_cpus; cpu++)
		if (buffer_open(&buffers[cpu], folder, cpu, snapshot))
			return -1;
	return 0;
}

static int open_apart(struct live *live)
{
	const char *main = live->folders[0];
	const char *folder = textf("%.*s" APART_SUFFIX "/", (int)strlen(main) - 1, main);

	if (mkdir(tfs_path(folder), 0750) && errno != EEXIST)
		return fail("cannot make %s: %m", folder);
	if (prepare(folder, APART_CPU_KB) || open_lanes(live, true, folder, false))
		return -1;
	for (size_t i = live->reader.nr_cpus; i < live->reader.nr_lanes; i++)
		live->reader.lanes[i].is_apart = true;
	live->folders[1] = folder;
	pump_watch(live->pump, live->reader.nr_lanes);
	return 0;
}

static int follow(struct reader *reader, const struct listener *changed)
{
	struct live *live = live_of(reader);
	bool apart = changed->is_apart;

	if (apart && !live->folders[1] && open_apart(live))
		return -1;
	live->is_call[changed->id] = !strcmp(changed->system, "raw_syscalls") ||
				     !strcmp(changed->system, "syscalls");
	return enable_follow(&live->enabled[apart], live->folders[apart], changed,
			     reader->audiences[apart].of[changed->id], live->not_ours);
}

/* The event's system has the run's name, so it is removed with all else that the run made. */
static const char *define_probe(struct reader *reader, const char *name, const char *definition)
{
	const char *run = words_split(live_of(reader)->folders[0], "/").at[1];

	return tfs_write("dynamic_events", textf("p:%s/%s %s", run, name, definition)) ? NULL : run;
}

static void synchronize(struct reader *reader)
{
	struct live *live = live_of(reader);
	uint64_t until;

	if (live->pump) {
		pump_sync(live->pump);
		return;
	}
	until = buffer_now(live->buffers);
	for (reader_merge(reader, until); reader->time < until;) {
		usleep(RETRY_US);
		reader_merge(reader, buffer_now(live->buffers));
	}
}

static void close_live(struct reader *reader)
{
	struct live *live = live_of(reader);

	pump_stop(live->pump);
	for (size_t i = 0; i < reader->nr_lanes; i++)
		buffer_close(&live->buffers[i]);
	enable_forget(live->enabled[0]);
	enable_forget(live->enabled[1]);
	reader_free_lanes(reader);
	free(live->buffers);
	free(live);
}

static const struct source live_source = {
	.is_live = true,
	.fill = fill,
	.format = read_format,
	.follow = follow,
	.probe = define_probe,
	.sync = synchronize,
	.close = close_live,
};

/* Each CPU takes four descriptors. COMMAND has been forked by now, and keeps its limit. */
static void allow_more_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static struct reader *give_up(struct reader *reader)
{
	int error = errno;

	reader_close(reader);
	errno = error;
	return NULL;
}

struct reader *live_open(const char *folder)
{
	struct live *live = must_zalloc(1, sizeof(*live));
	struct reader *reader = &live->reader;

	allow_more_files();
	reader->nr_cpus = get_nprocs_conf();
	reader_init(reader, &live_source, 2 * reader->nr_cpus);
	live->folders[0] = folder;
	live->tids[0] = -1;
	live->tids[1] = -1;
	live->buffers = must_zalloc(reader->nr_lanes, sizeof(*live->buffers));
	for (size_t i = 0; i < reader->nr_lanes; i++) {
		reader->lanes[i].cpu = i % reader->nr_cpus;
		live->buffers[i] = (struct buffer){ -1, -1 };
	}
	return open_lanes(live, false, folder, false) ? give_up(reader) : reader;
}

struct reader *live_open_with_snapshot(const char *folder)
{
	struct reader *reader = live_open(folder);

	return reader && open_lanes(live_of(reader), true, folder, true) ? give_up(reader) : reader;
}

uint64_t live_snapshot_end(const struct reader *reader)
{
	uint64_t end = 0;

	for (size_t i = reader->nr_cpus; i < reader->nr_lanes; i++)
		end = MAX(end, reader->lanes[i].time);
	return end;
}

static unsigned long buffer_kb(void)
{
	unsigned long memory_kb = get_phys_pages() * (getpagesize() / 1024);
	unsigned long total = MIN(MAX_TOTAL_KB, memory_kb / MEMORY_SHARE);

	return MAX(MIN(total / get_nprocs(), MAX_CPU_KB), MIN_CPU_KB);
}

/* In a pid namespace, this is how a thread's id in events is found out. */
static void introduce(struct reader *reader)
{
	autofree char *path = must_format("%strace_marker", live_of(reader)->folders[0]);

	tfs_write(path, "synthctl");
}

static void note_thread(void *data, const struct record *record)
{
	struct live *live = data;

	live->tids[live->tids[0] >= 0] = common_of(record)->pid;
}

static int start_threads(struct live *live)
{
	struct listener marks = {
		"ftrace", "print", .is_passive = true, .hear = note_thread, .data = live,
	};
	struct reader *reader = &live->reader;

	if (reader_listen(reader, &marks))
		return -1;
	live->pump = pump_start(reader, live->buffers, reader->nr_cpus, introduce);
	if (!live->pump)
		return fail("cannot start a thread: %m");
	reader_sync(reader);
	reader_lock(reader);
	reader_unlisten(reader, &marks);
	live->not_ours = textf("(common_pid != %d && common_pid != %d) || common_flags & %d",
			       live->tids[0], live->tids[1], IN_HARDIRQ | IN_SOFTIRQ | IN_NMI);
	reader_unlock(reader);
	return 0;
}

struct reader *live_start(const char *folder)
{
	struct reader *reader = prepare(folder, buffer_kb()) ? NULL : live_open(folder);

	if (!reader)
		return NULL;
	reader->time = buffer_now(live_of(reader)->buffers);
	return start_threads(live_of(reader)) ? give_up(reader) : reader;
}

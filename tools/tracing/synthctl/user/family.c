// SPDX-License-Identifier: GPL-2.0
/*
 * A target of named tasks and their descendants is what set_event_pid with the option event-fork
 * selects. That file goes by the current task, and is unsure of it during a switch. So it serves
 * only a run in which every event is a task's own system call or exit.
 */
#include "tracefs/files.h"
#include "user/family.h"
#include "user/needs.h"
#include "user/sites.h"
#include "user/target.h"
#include "user/watch.h"
#include "util/error.h"

/* A target that keeps making tasks faster than they can be listed does without the list. */
#define MAX_ROUNDS 8

static const char *list_file;
static bool is_on;

/* Whether an event of a task outside the target can neither be counted nor end a start. */
static bool ignores_others(const struct hist_listener *listener)
{
	const struct hist *hist = listener->trigger ? listener->trigger->program.hist : NULL;
	bool is_by_task = listener_mentions(listener, "keys=task()") ||
			  listener_mentions(listener, "keys=common_pid");

	if (!hist || (hist->readers && !is_by_task))
		return false;
	return listener_mentions(listener, "only(in_target(common_pid))") ||
	       (is_by_task && hist->spec->nr_sources);
}

static bool site_ignores_others(const struct hist_site *site)
{
	bool is_own_event = strstr(site->system, "syscalls") ||
			    !strcmp(site->name, "sched_process_exit");
	const struct hist_listener *listener;

	list_for_each_entry(listener, &site->listeners, node)
		if (!is_own_event || !ignores_others(listener))
			return false;
	return true;
}

static bool is_exact(void)
{
	const struct hist_instance *instance;
	const struct hist_site *site;

	list_for_each_entry(instance, &hist_instances, node)
		list_for_each_entry(site, &instance->sites, node)
			if (!site->synth && !site_ignores_others(site))
				return false;
	/* --capture needs the events of all tasks. */
	return reader_is_live(run_reader) && target_is_family() && !hist_user_snapshot;
}

/* A thread that execs takes the id of its process. */
static void list_if_new(struct task *task, void *stream)
{
	if (task->is_listed || !(task->is_member || task->joins_at_exec))
		return;
	task->is_listed = true;
	fprintf(stream, "%d %d ", task->pid, task->tgid > 0 ? task->tgid : task->pid);
}

/* Returns 1 if there were tasks to add. */
static int list_new_tasks(void)
{
	autofree char *text = NULL;
	size_t size = 0;
	FILE *stream = must(open_memstream(&text, &size));

	reader_sync(run_reader);
	reader_lock(run_reader);
	tasks_visit(list_if_new, stream);
	fclose(stream);
	is_on = !size;
	reader_unlock(run_reader);
	if (size && tfs_write(list_file, text))
		return fail("cannot write to %s: %m", list_file);
	return !!size;
}

/*
 * The kernel takes an id off the list when a task is freed, which is a little after it has given
 * up the id. If a member has got it in between, the list is wrong and is given up.
 */
static void hear_free(void *data, const struct record *record)
{
	const struct task *task = task_find(watch_number(data, record, 0));

	if (!is_on || !task || !task->reuses_id || !task->is_member || task_has_exited(task))
		return;
	tfs_write(list_file, NULL);
	is_on = false;
	sites_note_gap(&(struct gap){ .lost = 1 }, local_clock());
}

int family_filter_start(void)
{
	static struct watch frees = {
		{ "sched", "sched_process_free", .is_apart = true, .hear = hear_free },
		{ { "pid", 4 } },
	};

	if (!is_exact())
		return 0;
	list_file = textf("%sset_event_pid", instance_folder(run_name));
	if (tfs_write(textf("%soptions/event-fork", instance_folder(run_name)), "1"))
		return fail("cannot set the option event-fork: %m");
	if (watch_start(&frees))
		return -1;
	/* A task may have made others before it was listed. */
	for (int round = 0; round < MAX_ROUNDS; round++) {
		int status = list_new_tasks();

		if (status <= 0)
			return status;
	}
	return tfs_write(list_file, NULL) ? fail("cannot empty %s: %m", list_file) : 0;
}

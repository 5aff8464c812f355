// SPDX-License-Identifier: GPL-2.0
/* The lines are only kept when they are written. They take effect when the engine starts. */
#include <unistd.h>

#include "user/groups.h"
#include "user/ids.h"
#include "user/needs.h"
#include "user/target.h"
#include "user/watch.h"
#include "util/error.h"
#include "util/util.h"

enum kind { BY_PID, BY_TID, BY_EXEC, BY_UID, BY_CGROUP };

static const char *const words[] = { "pid", "tid", "exec", "uid", "cgroup" };

static const unsigned int needs[] = {
	NEED_DESCENT, NEED_DESCENT, NEED_DESCENT, NEED_UIDS, NEED_CGROUPS,
};

struct rule {
	enum kind kind;
	u64 number;
};

static struct rule *rules;
static size_t nr_rules;

/* Our own process, which the last two kinds leave out. */
static s32 own_tgid;

void target_file_show(struct seq_file *m, const struct hist_where *place)
{
	for (size_t i = 0; i < nr_rules; i++)
		seq_printf(m, "%s %llu\n", words[rules[i].kind], rules[i].number);
}

static bool add_rule(const char *line)
{
	autofree char *word = must(strndup(line, strcspn(line, " \t")));
	int kind = match_string(words, countof(words), word);
	u64 number;

	if (kind < 0 || kstrtou64(skip_spaces(line + strlen(word)), 10, &number))
		return false;
	if (kind != BY_CGROUP && number >= (kind == BY_UID ? NO_UID : S32_MAX))
		return false;
	rules = must_grow(rules, nr_rules, sizeof(*rules));
	rules[nr_rules++] = (struct rule){ kind, number };
	return true;
}

int target_file_write(const struct hist_where *place, char *text, size_t size)
{
	size_t before = nr_rules;

	if (run_reader)
		return -EBUSY;
	for (char *line; (line = strsep(&text, "\n"));) {
		line = strim(strsep(&line, "#"));
		if (!*line || add_rule(line))
			continue;
		hist_log(place->instance, "hist_target",
			 "Expected pid, tid, exec, uid or cgroup, and then one number", line, 0);
		nr_rules = before;
		return -EINVAL;
	}
	return 0;
}

static void expel(struct task *task, void *unused)
{
	task->is_member = false;
	task->joins_at_exec = false;
	task->verdict = UNJUDGED;
}

int target_file_truncate(const struct hist_where *place)
{
	free(rules);
	rules = NULL;
	nr_rules = 0;
	if (run_reader)
		tasks_visit(expel, NULL);
	return 0;
}

bool target_is_set(void)
{
	return nr_rules;
}

unsigned int target_needs(void)
{
	unsigned int all = 0;

	for (size_t i = 0; i < nr_rules; i++)
		all |= needs[rules[i].kind];
	return all;
}

bool target_is_family(void)
{
	return target_needs() == NEED_DESCENT;
}

static void admit(struct task *first, enum kind kind)
{
	struct task *task = first;

	do {
		task->is_member |= kind != BY_EXEC;
		task->joins_at_exec |= kind == BY_EXEC;
		task = task_next_thread(task);
	} while (kind != BY_TID && task != first);
}

static int apply(const struct rule *rule)
{
	struct task *task;

	if (rule->kind == BY_CGROUP && !group_is_known(rule->number))
		return fail("no cgroup2 group has the id %llu", rule->number);
	if (rule->kind > BY_EXEC)
		return 0;
	task = reader_is_live(run_reader) ? task_find(id_from_ours(rule->number)) :
					    task_get(rule->number);
	/* It was there when the plan was made. */
	if (!task && rule->kind == BY_PID && reader_is_live(run_reader))
		return 0;
	if (!task || !task->pid)
		return fail("there is no task %llu", rule->number);
	if (rule->kind == BY_PID && !reader_is_live(run_reader))
		warnx("a recording does not tell which older threads belong to process %d; %s",
		      task->pid, "-t can name them");
	admit(task, rule->kind);
	return 0;
}

int target_start(void)
{
	int status = 0;

	reader_lock(run_reader);
	own_tgid = id_from_ours(getpid());
	for (size_t i = 0; !status && i < nr_rules; i++)
		status = apply(&rules[i]);
	reader_unlock(run_reader);
	if (!status && ids_are_nested && (target_needs() & ~NEED_DESCENT))
		warnx("without the module, the target lacks older tasks outside this container");
	return status;
}

/* In a recording, a task that is named may not have been born at the start. */
void target_note_birth(struct task *task, const struct task *creator)
{
	task->is_member = creator->is_member;
	for (size_t i = 0; i < nr_rules && !reader_is_live(run_reader); i++)
		if (rules[i].kind <= BY_EXEC && rules[i].number == (u64)task->pid)
			admit(task, rules[i].kind);
}

static bool has_trait(const struct task *task, const struct rule *rule)
{
	if (rule->kind == BY_UID)
		return task->uid == rule->number;
	return rule->kind == BY_CGROUP && group_is_within(task->cgroup, rule->number);
}

void target_judge(struct task *task)
{
	task->verdict = OUTSIDE;
	for (size_t i = 0; i < nr_rules && task->pid > 0 && task->tgid != own_tgid; i++)
		if (has_trait(task, &rules[i]))
			task->verdict = INSIDE;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * All that a run makes is named after it. Its instance is made first and removed
 * last, and the run holds a lock on that folder. The lock goes with the process
 * however that ends, and means the same in every container, which a pid does not.
 */
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/engine.h"
#include "tracefs/event.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "tracefs/triggers.h"
#include "util/error.h"

struct undo {
	const char *folder;
	const char *file;
	const char *text;
};

static const char *claimed;
static struct undo *undos;
static size_t nr_undos;

const char *owner_new_name(void)
{
	return textf("synthctl_%d_%06x", getpid(), arc4random_uniform(1 << 24));
}

/* The run that an instance, an event or a line of dynamic_events belongs to, or NULL. */
const char *owner_of(const char *name)
{
	static const char pattern[] =
		"^([^ \t]*[:/])?(synthctl_[0-9]+_[0-9a-f]{6})([_/:\t ]|$)";
	regmatch_t match[3];
	regex_t regex;
	int missed;

	if (regcomp(&regex, pattern, REG_EXTENDED))
		errx(EXIT_FAILURE, "out of memory");
	missed = regexec(&regex, name, countof(match), match, 0);
	regfree(&regex);
	return missed ? NULL :
			until_exit(strndup(name + match[2].rm_so, match[2].rm_eo - match[2].rm_so));
}

static int open_instance(const char *run)
{
	return open(tfs_path(instance_folder(run)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Returns the descriptor that holds the lock, or -1 with errno set. */
static int lock(const char *run, int operation)
{
	int fd = open_instance(run);

	if (fd >= 0 && flock(fd, operation)) {
		close(fd);
		return -1;
	}
	return fd;
}

/*
 * A new instance would look like a dead run's until it is locked. Meanwhile its maker has a lock
 * on one byte of the folder of all instances, which the random end of the run's name selects.
 */
static struct flock starting_mark(const char *run, short type)
{
	return (struct flock){
		.l_type = type, .l_start = strtol(strrchr(run, '_') + 1, NULL, 16), .l_len = 1,
	};
}

/* Never waits, since the run may have been stopped at any point. */
static int lock_unless_alive(const char *run, int operation)
{
	struct flock mark = starting_mark(run, F_WRLCK);
	int all = open_instance("");
	bool is_over = !fcntl(all, F_OFD_GETLK, &mark) && mark.l_type == F_UNLCK;

	close(all);
	errno = EWOULDBLOCK;
	return is_over ? lock(run, operation | LOCK_NB) : -1;
}

static int make_and_lock(const char *run)
{
	struct flock mark = starting_mark(run, F_RDLCK);
	int all = open_instance(""), status = 0;

	if (all < 0 || fcntl(all, F_OFD_SETLK, &mark) ||
	    mkdir(tfs_path(instance_folder(run)), 0750))
		status = fail("cannot make the instance %s: %m", run);
	else if (lock(run, LOCK_EX) < 0)
		status = fail("cannot lock the instance %s: %m", run);
	close(all);
	return status;
}

bool owner_is_alive(const char *run)
{
	int fd = lock_unless_alive(run, LOCK_SH);

	if (fd < 0)
		return errno != ENOENT;
	close(fd);
	return false;
}

/* The module holds an instance for as long as it has a trigger, a recording or a target. */
static int empty_instance(const char *run, const char *folder)
{
	struct words events = engine->triggered(folder);

	engine_truncate(textf("%shist_states", folder));
	engine_truncate(textf("%shist_stacks", folder));
	engine_truncate(textf("%shist_calls", folder));
	if (triggers_clear(folder))
		return -1;
	for (size_t i = 0; i < events.nr; i++) {
		const char *name = skip_prefix(events.at[i], "synthetic:");

		if (name && skip_prefix(name, run) &&
		    engine_append(folder, textf("events/synthetic/%s/enable", name), "0"))
			return -1;
	}
	engine_truncate(textf("%shist_target", folder));
	return 0;
}

static int stop_recording(const char *folder)
{
	struct words enabled = tfs_lines(textf("%sset_event", folder));

	return enabled.nr ? engine_append(folder, "events/enable", "0") : 0;
}

static int remove_instance(const char *folder)
{
	if (rmdir(tfs_path(folder)) && errno != ENOENT)
		return fail("cannot remove %s: %m", tfs_path(folder));
	return 0;
}

/* The one kind of trigger that a run sets outside its instances. */
static int remove_marker_relays(const char *run)
{
	struct triggers triggers = {};

	triggers_read_event(&triggers, "", MARKER_EVENT);
	for (size_t i = 0; i < triggers.nr; i++)
		triggers.at[i].doomed = strstr(triggers.at[i].text, run);
	return triggers_remove(&triggers);
}

/* @file lists events, and @sign before the name of one removes it. */
static int remove_events(const char *run, const char *file, const char *sign)
{
	struct words lines = engine_lines(file);

	for (size_t i = lines.nr; i--;) {
		const char *line = lines.at[i];
		const char *name = memchr(line, ':', strcspn(line, BLANKS)) ?: line;

		if (strcmp(owner_of(line) ?: "", run))
			continue;
		if (event_undefine(file, textf("%s%.*s", sign, (int)strcspn(name, BLANKS), name)) &&
		    errno != ENOENT)
			return -1;
	}
	lines = engine_lines(file);
	for (size_t i = 0; i < lines.nr; i++)
		if (!strcmp(owner_of(lines.at[i]) ?: "", run))
			return fail("the kernel keeps this event: %s", printable(lines.at[i]));
	return 0;
}

static const char *folder_of(const char *run, const char *suffix)
{
	return instance_folder(textf("%s%s", run, suffix));
}

static int empty_engine(void *run)
{
	return empty_instance(run, folder_of(run, CAPTURE_SUFFIX)) ?:
	       empty_instance(run, folder_of(run, EXPLAIN_SUFFIX)) ?:
	       empty_instance(run, instance_folder(run)) ?: remove_marker_relays(run);
}

static int remove_further_instances(const char *run)
{
	static const char *const suffixes[] = {
		CAPTURE_SUFFIX, EXPLAIN_SUFFIX, EXPLAIN_SUFFIX APART_SUFFIX, APART_SUFFIX,
	};

	for (size_t i = 0; i < countof(suffixes); i++)
		if (stop_recording(folder_of(run, suffixes[i])) ||
		    remove_instance(folder_of(run, suffixes[i])))
			return -1;
	return 0;
}

/* To record a synthetic event, the module holds one of stock's. So all are emptied first. */
static int remove_synthetic(void *run)
{
	return remove_events(run, "synthetic_events", "!");
}

/* Works from what the kernel lists, so it does not matter how far the run had got. */
static int remove_run(const char *run)
{
	const char *folder = instance_folder(run);

	return engine_visit_standing(NULL, empty_engine, (void *)run) ?:
	       engine_visit_standing(NULL, remove_synthetic, (void *)run) ?:
	       remove_further_instances(run) ?:
	       stop_recording(folder) ?: remove_events(run, "dynamic_events", "-") ?:
	       remove_instance(folder);
}

/* Has owner_release() append @text to @file of the instance @folder. The latest comes first. */
void owner_add_undo(const char *folder, const char *file, const char *text)
{
	undos = must_grow(undos, nr_undos, sizeof(*undos));
	undos[nr_undos++] = (struct undo){ folder, file, text };
}

/* Removes all that this process has made, if it has not done so yet. */
int owner_release(void)
{
	const char *run = claimed;

	claimed = NULL;
	if (run && engine->stop)
		engine->stop();
	/* Some are gone already. remove_run() finds those that fail for another reason. */
	for (; nr_undos; nr_undos--) {
		const struct undo *undo = &undos[nr_undos - 1];

		engine_append(undo->folder, undo->file, undo->text);
	}
	if (!run || engine->is_recorded || !remove_run(run))
		return 0;
	warnx("%s\n'synthctl clean' will try again", explain_failure());
	return -1;
}

static void release_at_exit(void)
{
	owner_release();
}

/* Removes what dead runs left. Then makes the run's instance, and holds it until the end. */
int owner_claim(const char *run)
{
	claimed = run;
	atexit(release_at_exit);
	if (engine->is_recorded)
		return 0;
	owner_sweep();
	return make_and_lock(run);
}

static void add_owners(struct words *runs, struct words names)
{
	for (size_t i = 0; i < names.nr; i++) {
		const char *run = owner_of(names.at[i]);

		if (run && !words_have(runs, run))
			words_add(runs, run);
	}
}

static struct words find_runs(void)
{
	struct words runs = {};

	add_owners(&runs, tfs_instances());
	add_owners(&runs, tfs_lines("dynamic_events"));
	return runs;
}

static int sweep_one(const char *run)
{
	struct words runs = find_runs();

	/* It may have ended as it should while we looked. */
	if (!words_have(&runs, run))
		return 0;
	if (remove_run(run)) {
		warnx("%s", explain_failure());
		return -1;
	}
	warnx("removed what the killed run %s left", run);
	return 0;
}

/* Removes what dead runs left, and says so. */
int owner_sweep(void)
{
	struct words runs = find_runs();
	int status = 0;

	for (size_t i = 0; i < runs.nr; i++) {
		int fd = lock_unless_alive(runs.at[i], LOCK_EX);

		if (fd >= 0 || errno == ENOENT)
			status |= sweep_one(runs.at[i]);
		if (fd >= 0)
			close(fd);
	}
	return status;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * play < SCRIPT > TRANSCRIPT: performs a script from generate.pl on tracefs.
 * The transcript repeats each step, followed by the kernel's answer with every
 * line indented by a tab. A step is one of:
 *
 *   round N           undoes the round before
 *   append FILE TEXT  answers with the errno, the caret and what FILE then reads
 *   replace FILE TEXT the same with O_TRUNC
 *   unwind FILE       the same for "!" and the first line that FILE reads
 *   set FILE TEXT     answers only if it fails
 *   read FILE
 *
 * Stock can be left with a trigger that no command removes. The player then
 * says which and stops, and the rest of the script needs another boot.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLAYER_PID	4321
#define MAX_TOUCHED	64
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

/* What this round has written to trigger files, and how to take it back */
static struct {
	char *path, *removal;
} touched[MAX_TOUCHED];
static int nr_touched;

/* The result lasts until the next call. It is NULL if the file cannot be read. */
static char *slurp(const char *path)
{
	static char text[1 << 20];
	int fd = open(path, O_RDONLY);
	ssize_t got, size = 0;

	if (fd < 0)
		return NULL;
	while ((got = read(fd, text + size, sizeof(text) - 1 - size)) > 0)
		size += got;
	close(fd);
	text[size] = '\0';
	return got ? NULL : text;
}

static int put(const char *path, int flags, const char *text)
{
	int fd = open(path, O_WRONLY | flags), error = 0;

	if (fd < 0)
		return errno;
	if (*text && write(fd, text, strlen(text)) < 0)
		error = errno;
	close(fd);
	return error;
}

static void show(const char *path, const char *unused)
{
	char *text = slurp(path), *line;

	if (!text)
		printf("\t%s\n", strerrorname_np(errno));
	while ((line = strsep(&text, "\n")))
		printf("\t%s\n", line);
}

/* An entry is "[time] location: error: why", "  Command: text" and a caret. */
static void show_last_error(void)
{
	char *log = slurp("error_log"), *entry = log, *next, *caret;

	if (!log)
		err(1, "error_log");
	while ((next = strstr(entry, "\n[")))
		entry = next + 1;
	caret = strrchr(entry, '^');
	if (!caret) {
		printf("\tnothing logged\n");
		return;
	}
	*caret = '\0';
	printf("\tcolumn %zu of ", strlen(strrchr(entry, '\n')) - strlen("\n  Command: "));
	entry = strchr(entry, ']') + 2;
	printf("%.*s\n", (int)strcspn(entry, "\n"), entry);
}

static void command(const char *path, int flags, const char *text)
{
	int error;

	put("error_log", O_TRUNC, "");
	error = put(path, flags, text);
	printf("\t%s\n", error ? strerrorname_np(error) : "ok");
	show_last_error();
	show(path, NULL);
	if (!strstr(path, "/trigger"))
		return;
	if (nr_touched == MAX_TOUCHED || asprintf(&touched[nr_touched].removal, "!%s", text) < 0)
		errx(1, "too many commands in a round");
	touched[nr_touched++].path = strdup(path);
}

static void append(const char *path, const char *text)
{
	command(path, O_APPEND, text);
}

static void replace(const char *path, const char *text)
{
	command(path, O_TRUNC, text);
}

static void unwind(const char *path, const char *unused)
{
	char *text = slurp(path), *state = text ? strstr(text, " [") : NULL;
	char removal[4096];

	if (!state || *text == '#')
		return;
	snprintf(removal, sizeof(removal), "!%.*s", (int)(state - text), text);
	append(path, removal);
}

static void set(const char *path, const char *text)
{
	int error = put(path, O_APPEND, text);

	if (error)
		printf("\t%s\n", strerrorname_np(error));
}

static int has_triggers(const char *path)
{
	const char *text = slurp(path);

	return text && *text != '#';
}

/* Truncation fails where a start and its end are on one event. */
static void remove_triggers(void)
{
	for (int i = nr_touched - 1; i >= 0; i--) {
		if (has_triggers(touched[i].path))
			put(touched[i].path, O_TRUNC, "");
		if (has_triggers(touched[i].path))
			put(touched[i].path, O_APPEND, touched[i].removal);
	}
}

static void next_round(const char *number, const char *unused)
{
	const char *left = NULL;

	/* Each pass frees the triggers whose variables the pass before still used. */
	for (int pass = 0; pass < 3; pass++)
		remove_triggers();
	while (nr_touched && !left) {
		left = has_triggers(touched[--nr_touched].path) ? touched[nr_touched].path : NULL;
		if (!left)
			free(touched[nr_touched].path);
		free(touched[nr_touched].removal);
	}
	put("events/synthetic/enable", O_APPEND, "0");
	if (put("synthetic_events", O_TRUNC, "") || left) {
		show(left ?: "synthetic_events", NULL);
		exit(0);
	}
	put("trace", O_TRUNC, "");
	fflush(stdout);
}

static const struct {
	const char *name;
	void (*perform)(const char *path, const char *text);
} steps[] = {
	{ "round", next_round }, { "append", append }, { "replace", replace },
	{ "unwind", unwind }, { "set", set }, { "read", show },
};

static void perform(char *line)
{
	const char *name = strsep(&line, " "), *path = strsep(&line, " ");

	for (size_t i = 0; path && i < ARRAY_SIZE(steps); i++) {
		if (!strcmp(name, steps[i].name)) {
			steps[i].perform(path, line ?: "");
			return;
		}
	}
	errx(1, "no such step: %s", name);
}

/* Only a child returns, with a pid that makes common_pid the same in every boot. */
static void fix_pid(void)
{
	pid_t pid = PLAYER_PID;
	struct clone_args args = {
		.exit_signal = SIGCHLD, .set_tid = (unsigned long)&pid, .set_tid_size = 1,
	};
	long child = syscall(SYS_clone3, &args, sizeof(args));
	int status;

	if (!child)
		return;
	if (child < 0 || wait(&status) < 0)
		err(1, "starting task %d", pid);
	exit(!!status);
}

int main(void)
{
	char line[4096];

	if (!strstr(slurp("/proc/cmdline") ?: "", "tracing_sandbox"))
		errx(1, "this wipes tracing state: boot a guest with tracing_sandbox");
	fix_pid();
	if (chdir("/sys/kernel/tracing"))
		err(1, "tracefs");
	set("/sys/kernel/rcu_expedited", "1");
	set("options/context-info", "0");
	set("buffer_size_kb", "16");
	while (fgets(line, sizeof(line), stdin)) {
		fputs(line, stdout);
		line[strcspn(line, "\n")] = '\0';
		perform(line);
	}
	return !!fflush(stdout);
}

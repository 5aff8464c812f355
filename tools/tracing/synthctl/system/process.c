// SPDX-License-Identifier: GPL-2.0
/* Catching the signals that end a run, and starting and ending COMMAND. */
#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/process.h"
#include "util/error.h"
#include "util/words.h"

/* As the shell reports them. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNAL	128

#define GRACE_MS	2000
#define GRACE_STEP_MS	10

static int wake_fd;
static volatile sig_atomic_t caught, from_terminal;

#define SIGNAL(number) (1ULL << ((number) - 1))

/* By default these stop a process, or do nothing. All others end it. */
#define HARMLESS	(SIGNAL(SIGCHLD) | SIGNAL(SIGCONT) | SIGNAL(SIGTSTP) | SIGNAL(SIGTTIN) | \
			 SIGNAL(SIGTTOU) | SIGNAL(SIGURG) | SIGNAL(SIGWINCH))
/* The kernel sends these when we cannot go on, but kill(1) can send them too. */
#define FAULTS		(SIGNAL(SIGSEGV) | SIGNAL(SIGBUS) | SIGNAL(SIGILL) | SIGNAL(SIGFPE) | \
			 SIGNAL(SIGTRAP) | SIGNAL(SIGSYS))
/* These come with a write that fails, which its caller reports. */
#define FAILED_WRITES	(SIGNAL(SIGPIPE) | SIGNAL(SIGXFSZ))
#define KEYS		(SIGNAL(SIGINT) | SIGNAL(SIGQUIT))
/* Every program takes these as a request to end. */
#define REQUESTS	(KEYS | SIGNAL(SIGTERM) | SIGNAL(SIGHUP))

static bool is_among(int number, uint64_t set)
{
	return number > 0 && number <= 64 && SIGNAL(number) & set;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (is_among(number, FAILED_WRITES) && info->si_pid == getpid())
		return;
	if (is_among(number, FAULTS) && info->si_code > 0) {
		signal(number, SIG_DFL);
		raise(number);
	}
	if (number != SIGCHLD) {
		caught = number;
		from_terminal = info->si_code == SI_KERNEL && is_among(number, KEYS);
	}
	eventfd_write(wake_fd, 1);
	errno = saved;
}

/*
 * A signal that is ignored stays so, as SIGHUP is under nohup. But a script's shell
 * ignores SIGINT and SIGQUIT for a background job, and the script may still send them.
 */
static bool would_end_us(int number)
{
	struct sigaction old;

	if (is_among(number, KEYS | SIGNAL(SIGTERM)))
		return true;
	return !is_among(number, HARMLESS) && !sigaction(number, NULL, &old) &&
	       old.sa_handler == SIG_DFL;
}

/*
 * From now on, a signal that would end the process only asks for the end of the run.
 * Returns a descriptor that is readable after a signal, until signals_check().
 */
int signals_catch(void)
{
	/* Without SA_RESTART, so that a reader that has stopped reading cannot hold us. */
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };

	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wake_fd < 0)
		die("eventfd: %m");
	for (int number = 1; number <= SIGRTMAX; number++)
		if (would_end_us(number))
			sigaction(number, &action, NULL);
	action.sa_flags |= SA_RESTART | SA_NOCLDSTOP;
	sigaction(SIGCHLD, &action, NULL);
	return wake_fd;
}

/* Returns the signal that has asked for the end, or 0. */
int signals_check(void)
{
	eventfd_t count;

	eventfd_read(wake_fd, &count);
	return caught;
}

/*
 * The child waits until child_release(), so that it can be made the target first.
 * Call this before anything is opened or caught: COMMAND then starts as it would have
 * without us, and a child that is never released holds no lock.
 */
int child_fork(struct child *child, char **command)
{
	int gate[2], error;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate))
		return fail("socketpair: %m");
	*child = (struct child){ fork(), command[0], gate[1] };
	if (child->pid) {
		close(gate[0]);
		return child->pid < 0 ? fail("fork: %m") : 0;
	}
	close(gate[1]);
	if (read(gate[0], &error, 1) == 1) {
		execvp(command[0], command);
		error = errno;
		send(gate[0], &error, sizeof(error), 0);
	}
	_exit(EXIT_FAILURE);
}

int child_release(struct child *child)
{
	int error;

	if (!child->pid || write(child->gate, "", 1) < 0 ||
	    read(child->gate, &error, sizeof(error)) != sizeof(error))
		return 0;
	child->failure = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	errno = error;
	return fail("%s: %m", child->name);
}

/* It is not reaped yet, so /proc still knows it. */
bool child_has_ended(const struct child *child)
{
	siginfo_t info = {};

	return child->pid &&
	       (waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid);
}

/* Ends COMMAND if it still runs. Returns its exit status, or 0 if only the time was up. */
int child_finish(struct child *child)
{
	bool time_is_up = !caught && !child_has_ended(child);
	int status = 0;

	if (!child->pid)
		return 0;
	close(child->gate);
	/* The terminal has signalled the whole process group. */
	if (!from_terminal)
		kill(child->pid, is_among(caught, REQUESTS) ? caught : SIGTERM);
	for (int ms = 0; ms < GRACE_MS && !child_has_ended(child); ms += GRACE_STEP_MS)
		usleep(GRACE_STEP_MS * 1000);
	if (!child_has_ended(child)) {
		warnx("COMMAND goes on running, as pid %d", child->pid);
		return caught ? EXIT_SIGNAL + caught : 0;
	}
	waitpid(child->pid, &status, 0);
	if (time_is_up)
		return 0;
	return WIFSIGNALED(status) ? EXIT_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

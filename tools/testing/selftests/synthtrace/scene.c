// SPDX-License-Identifier: GPL-2.0
/*
 * scene NAME [ARGUMENT...]: plays one of the ways in which tasks start, change and end.
 * A task shows itself by a mark, which is the call lseek(1000, TAG, 0). Tag 1 is for the
 * marks that a target should see, and tag 2 for those that it should not.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <linux/nvme_ioctl.h>
#include <linux/sched.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WANTED		1
#define UNWANTED	2

static pthread_barrier_t gate;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static long number(const char *text)
{
	return strtol(text, NULL, 10);
}

static void mark(long tag, long times)
{
	while (times--)
		lseek(1000, tag, SEEK_SET);
}

static void tell(long value)
{
	dprintf(STDOUT_FILENO, "%ld\n", value);
}

static pthread_t start_thread(void *(*function)(void *))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, NULL))
		errx(1, "no thread");
	return thread;
}

/* Runs a child that only marks, and returns its id. */
static long marking_child(struct clone_args args, long tag, long times)
{
	long pid;

	args.exit_signal = SIGCHLD;
	pid = must(syscall(SYS_clone3, &args, sizeof(args)), "clone3");
	if (!pid) {
		mark(tag, times);
		_exit(0);
	}
	must(waitpid((pid_t)pid, NULL, 0), "waitpid");
	return pid;
}

/* marks TAG TIMES */
static void marks(char **argv)
{
	mark(number(argv[0]), number(argv[1]));
}

static void *tell_and_stay(void *unused)
{
	tell(gettid());
	pause();
	return NULL;
}

/* pair: a process with a second thread, whose id it prints. Both stay. */
static void pair(char **argv)
{
	start_thread(tell_and_stay);
	pause();
}

/* naps TIMES */
static void naps(char **argv)
{
	for (long i = number(argv[0]); i; i--)
		usleep(2000);
}

static void *mark_once(void *unused)
{
	mark(WANTED, 1);
	return NULL;
}

/* brief-threads COUNT: prints its pid. Each thread marks once, and ends before the next. */
static void brief_threads(char **argv)
{
	tell(getpid());
	for (long i = number(argv[0]); i; i--)
		pthread_join(start_thread(mark_once), NULL);
}

/* children COUNT: each marks once, and ends before the next. */
static void children(char **argv)
{
	for (long i = number(argv[0]); i; i--)
		marking_child((struct clone_args){}, WANTED, 1);
}

/* orphan: a grandchild marks 5 times after its parent has gone. */
static void orphan(char **argv)
{
	int ended[2];
	char byte;

	must(pipe(ended), "pipe");
	if (!must(fork(), "fork")) {
		pid_t parent = getpid();

		if (must(fork(), "fork"))
			_exit(0);
		while (getppid() == parent)
			usleep(1000);
		mark(WANTED, 5);
		_exit(0);
	}
	close(ended[1]);
	must(read(ended[0], &byte, 1), "read");
}

/* zombie: prints the pid of a child that has marked 3 times and ended. SIGUSR1 reaps it. */
static void zombie(char **argv)
{
	siginfo_t info;
	sigset_t go;
	long pid;

	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	pid = must(fork(), "fork");
	if (!pid) {
		mark(WANTED, 3);
		_exit(0);
	}
	must(waitid(P_PID, pid, &info, WEXITED | WNOWAIT), "waitid");
	dprintf(STDOUT_FILENO, "%d %ld\n", getpid(), pid);
	sigwaitinfo(&go, NULL);
	must(wait(NULL), "wait");
	pause();
}

/* with-pid PID: a child with that pid makes 3 unwanted marks. */
static void with_pid(char **argv)
{
	pid_t pid = (pid_t)number(argv[0]);

	marking_child((struct clone_args){ .set_tid = (uintptr_t)&pid, .set_tid_size = 1 },
		      UNWANTED, 3);
}

/* into-cgroup FOLDER TAG: a child that is born in that cgroup marks 5 times. */
static void into_cgroup(char **argv)
{
	long folder = must(open(argv[0], O_DIRECTORY), argv[0]);

	marking_child((struct clone_args){ .flags = CLONE_INTO_CGROUP, .cgroup = folder },
		      number(argv[1]), 5);
}

static void *mark_around_gate(void *unused)
{
	mark(UNWANTED, 1);
	pthread_barrier_wait(&gate);
	pthread_barrier_wait(&gate);
	mark(WANTED, 1);
	return NULL;
}

/* move-threads FOLDER: 8 threads mark once before their process moves there, and once after. */
static void move_threads(char **argv)
{
	int folder = (int)must(open(argv[0], O_DIRECTORY), argv[0]);
	pthread_t threads[8];

	pthread_barrier_init(&gate, NULL, 9);
	for (int i = 0; i < 8; i++)
		threads[i] = start_thread(mark_around_gate);
	pthread_barrier_wait(&gate);
	must(write(openat(folder, "cgroup.procs", O_WRONLY), "0", 1), "move");
	pthread_barrier_wait(&gate);
	for (int i = 0; i < 8; i++)
		pthread_join(threads[i], NULL);
}

/* drop-root UID: marks before it becomes that user, and 5 times after it failed to go back. */
static void drop_root(char **argv)
{
	mark(UNWANTED, 1);
	must(setuid(number(argv[0])), "setuid");
	if (!setuid(0))
		errx(1, "root again");
	mark(WANTED, 5);
}

static void *exec_marks(void *unused)
{
	mark(WANTED, 1);
	execl("/proc/self/exe", "scene", "marks", "1", "4", NULL);
	err(1, "exec");
}

/* exec-in-thread: a second thread marks once before its exec, and 4 times after. */
static void exec_in_thread(char **argv)
{
	start_thread(exec_marks);
	pause();
}

/* ring: prints its pid, and wakes the polling thread of an io_uring 10 times. */
static void ring(char **argv)
{
	struct io_uring_params params = { .flags = IORING_SETUP_SQPOLL, .sq_thread_idle = 1 };
	long fd = must(syscall(SYS_io_uring_setup, 4, &params), "io_uring_setup");

	tell(getpid());
	for (int i = 0; i < 10; i++) {
		usleep(30000);
		syscall(SYS_io_uring_enter, fd, 0, 0, IORING_ENTER_SQ_WAKEUP, NULL, 0);
	}
}

/* int80: makes the 32-bit call 20, which is getpid, 5 times. */
static void int80(char **argv)
{
#ifdef __x86_64__
	for (int i = 0; i < 5; i++) {
		long result = 20;

		asm volatile("int $0x80" : "+a"(result) : : "memory", "r8", "r9", "r10", "r11");
	}
#else
	errx(1, "not x86-64");
#endif
}

/* nvme-read DEVICE: reads the first block 5 times with a passthrough command. */
static void nvme_read(char **argv)
{
	static char block[4096] __attribute__((aligned(4096)));
	int fd = (int)must(open(argv[0], O_RDONLY), argv[0]);
	struct nvme_passthru_cmd command = {
		.opcode = 2,
		.nsid = 1,
		.addr = (uintptr_t)block,
		.data_len = 512,
	};

	for (int i = 0; i < 5; i++) {
		if (ioctl(fd, NVME_IOCTL_IO_CMD, &command))
			errx(1, "the command failed");
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int nr_args;
		void (*play)(char **argv);
	} scenes[] = {
		{ "marks", 2, marks },
		{ "pair", 0, pair },
		{ "naps", 1, naps },
		{ "brief-threads", 1, brief_threads },
		{ "children", 1, children },
		{ "orphan", 0, orphan },
		{ "zombie", 0, zombie },
		{ "with-pid", 1, with_pid },
		{ "into-cgroup", 2, into_cgroup },
		{ "move-threads", 1, move_threads },
		{ "drop-root", 1, drop_root },
		{ "exec-in-thread", 0, exec_in_thread },
		{ "ring", 0, ring },
		{ "int80", 0, int80 },
		{ "nvme-read", 1, nvme_read },
	};

	for (size_t i = 0; i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (argc == 2 + scenes[i].nr_args && !strcmp(argv[1], scenes[i].name)) {
			scenes[i].play(argv + 2);
			return 0;
		}
	}
	errx(2, "no such scene");
}

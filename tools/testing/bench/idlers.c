// SPDX-License-Identifier: GPL-2.0
/* idlers THREADS: each thread wakes five times a second and calls lseek(), until it is killed. */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *idle(void *unused)
{
	for (;;) {
		usleep(200000);
		lseek(-1, 0, SEEK_SET);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc != 2)
		errx(2, "usage: idlers THREADS");
	for (long n = strtol(argv[1], NULL, 10); n > 1; n--)
		if (pthread_create(&thread, NULL, idle, NULL))
			errx(1, "cannot start a thread");
	puts("ready");
	fflush(stdout);
	idle(NULL);
}

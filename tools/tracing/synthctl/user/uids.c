// SPDX-License-Identifier: GPL-2.0
/*
 * No tracepoint tells of a new user, and system calls do not tell of a set-user-id program. So
 * a kprobe on commit_creds() records all of the new credentials. To find the effective user
 * among them on any kernel, a thread of ours takes a rare user for a moment, and then ends.
 */
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "user/tasks.h"
#include "user/uids.h"
#include "user/watch.h"
#include "util/error.h"

#define CRED_WORDS 48

static u32 rare_uid;
static int euid_word;

static void find_word(const u32 *words)
{
	int found = -1, count = 0;

	for (int i = 0; i < CRED_WORDS; i++) {
		if (words[i] == rare_uid) {
			found = i;
			count++;
		}
	}
	if (count == 1)
		euid_word = found;
}

static void hear_creds(void *data, const struct record *record)
{
	const u32 *words = (const u32 *)watch_bytes(data, record, 0);

	if (euid_word < 0)
		find_word(words);
	else
		task_set_uid(task_get(record_pid(record)), words[euid_word]);
}

/* The C library's functions would change all threads. The second call leaves one such word. */
static void *take_rare_uid(void *unused)
{
	if (!syscall(SYS_setresuid, -1, rare_uid, -1))
		syscall(SYS_setfsuid, getuid());
	return NULL;
}

int uids_start(void)
{
	static struct watch creds = {
		{ .name = "creds", .hear = hear_creds }, { { "words", CRED_WORDS * sizeof(u32) } },
	};
	int dumpable = prctl(PR_GET_DUMPABLE);
	pthread_t thread;

	euid_word = -1;
	rare_uid = 0x70000000 + arc4random_uniform(0x0f000000);
	if (watch_start_probe(&creds, "commit_creds",
			      "words=+0($arg1):u32[" __stringify(CRED_WORDS) "]"))
		return fail("users cannot be followed without the module: %s", last_error());
	if (!pthread_create(&thread, NULL, take_rare_uid, NULL))
		pthread_join(thread, NULL);
	/* A change of user has cleared this. */
	prctl(PR_SET_DUMPABLE, dumpable);
	reader_sync(run_reader);
	return euid_word < 0 ? fail("following users needs CAP_SETUID, or the module") : 0;
}

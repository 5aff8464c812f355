// SPDX-License-Identifier: GPL-2.0
/* The live view's terminal and its loop. */
#include <curses.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "format/writer.h"
#include "top/state.h"
#include "top/top.h"
#include "util/error.h"
#include "util/util.h"

#define ESCAPE_DELAY_MS 50

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

/* Returns as @source->pull() does. */
static int pull(struct top *top, const struct top_source *source, bool quitting)
{
	struct result *interval;
	int status = source->pull(source->data, &interval, quitting);

	if (status < 0)
		return status;
	if (top_add(top, interval))
		status = -1;
	result_free(interval);
	return status;
}

static bool take_keys(struct top *top)
{
	for (int key; (key = getch()) != ERR; top_draw(top))
		if (!top_key(top, key))
			return false;
	return true;
}

static int loop(struct top *top, const struct top_source *source)
{
	int64_t due = now_ms() + source->interval_ms;
	int status = 1;

	while (status > 0) {
		struct pollfd fds[] = {
			{ .fd = STDIN_FILENO, .events = POLLIN },
			{ .fd = source->wake_fd, .events = POLLIN },
		};
		int64_t left = due - now_ms();

		top_draw(top);
		/* SIGWINCH ends the wait, and getch() then returns KEY_RESIZE. */
		poll(fds, countof(fds), left > 0 ? left : 0);
		if (fds[0].revents & ~POLLIN || !take_keys(top))
			return pull(top, source, true) < 0 ? -1 : 0;
		if (fds[1].revents || now_ms() >= due) {
			status = pull(top, source, false);
			due = now_ms() + source->interval_ms;
		}
	}
	return status;
}

static int run_on_terminal(struct top *top, const struct top_source *source)
{
	SCREEN *screen;
	int status;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return fail("top needs a terminal; -I prints intervals without one");
	screen = newterm(NULL, stdout, stdin);
	if (!screen)
		return fail("the terminal type TERM='%s' is not known", getenv("TERM") ?: "");
	cbreak();
	noecho();
	nodelay(stdscr, true);
	keypad(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	status = loop(top, source);
	endwin();
	delscreen(screen);
	return status;
}

int top_run(const struct top_source *source, const struct report_options *options)
{
	struct writer *writer = options->output ? writer_open(options) : NULL;
	struct top top = { .options = *options };
	int status;

	if (options->output && !writer)
		return -1;
	status = run_on_terminal(&top, source);
	/* What was measured before a failure is still worth keeping. */
	if (writer && top.total && writer_add(writer, top.total))
		status = -1;
	if (writer && writer_close(writer))
		status = -1;
	top_clear(&top);
	return status;
}

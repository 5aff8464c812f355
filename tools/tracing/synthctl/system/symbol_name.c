// SPDX-License-Identifier: GPL-2.0
/*
 * A mangled name can refer to its own earlier parts, so a few hundred bytes can stand for
 * terabytes. cplus_demangle() would try to hold them all. The demanglers behind it hand over a
 * piece at a time, but cannot be told to stop, so we leave them by longjmp(). That loses at most
 * one identifier of Rust's, as they keep all else on the stack. That of C++ can also search such
 * a name for ever without handing over anything, so a timer leaves it in the same way.
 */
#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "system/symbol_name.h"
#include "util/words.h"

#define MAX_SHOWN	4096
#define ELLIPSIS	"..."

/* A name needs ten bytes to double the work, so a short one needs no timer. */
#define MAX_UNTIMED	128
#define MAX_CPU_NS	20000000

/* @text has @length bytes so far, and no terminator. */
struct shown {
	char text[MAX_SHOWN];
	size_t length;
	jmp_buf full;
};

static void append(const char *piece, size_t length, void *data)
{
	struct shown *shown = data;
	size_t room = MAX_SHOWN - shown->length;

	memcpy(shown->text + shown->length, piece, length < room ? length : room);
	if (length > room)
		longjmp(shown->full, 1);
	shown->length += length;
}

/*
 * Returns false if the name does not fit. Rust's older names are valid in C++ too, so Rust goes
 * first. A demangler may have written something before it fails.
 */
static bool demangle(struct shown *shown, const char *symbol, int options)
{
	if (setjmp(shown->full))
		return false;
	shown->length = 0;
	if (rust_demangle_callback(symbol, options, append, shown))
		return true;
	shown->length = 0;
	if (cplus_demangle_v3_callback(symbol, options, append, shown))
		return true;
	shown->length = 0;
	append(symbol, strlen(symbol), shown);
	return true;
}

static void run_out(int signal, siginfo_t *info, void *context)
{
	if (info->si_code == SI_TIMER)
		longjmp(*(jmp_buf *)info->si_value.sival_ptr, 1);
}

/* Does what demangle() does, but leaves a name as it is if that takes too long. */
static bool demangle_in_time(struct shown *shown, const char *symbol, int options)
{
	const struct sigaction action = {
		.sa_sigaction = run_out, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART,
	};
	jmp_buf late;
	struct sigevent event = {
		.sigev_notify = SIGEV_THREAD_ID, ._sigev_un._tid = gettid(),
		.sigev_signo = SIGURG, .sigev_value.sival_ptr = &late,
	};
	timer_t timer;
	bool fits;

	sigaction(SIGURG, &action, NULL);
	if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer))
		die("cannot make a timer: %m");
	if (setjmp(late)) {
		timer_delete(timer);
		shown->length = strnlen(symbol, MAX_SHOWN);
		memcpy(shown->text, symbol, shown->length);
		return !symbol[shown->length];
	}
	timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = MAX_CPU_NS }, NULL);
	fits = demangle(shown, symbol, options);
	timer_delete(timer);
	return fits;
}

/* Leaves out a version, as in "read@@GLIBC_2.2.5". */
static size_t bare_length(const char *symbol)
{
	return *symbol ? strcspn(symbol + 1, "@") + 1 : 0;
}

/**
 * symbol_name_shown() - demangle a symbol, if it is one of C++ or Rust
 * @symbol: as a file has it
 * @options: the demangler's, such as %DMGL_PARAMS
 *
 * Return: the name without its version, to be freed. A very long one is cut, and ends with "...".
 */
char *symbol_name_shown(const char *symbol, int options)
{
	autofree char *bare = must(strndup(symbol, bare_length(symbol)));
	struct shown shown;

	options |= DMGL_AUTO | DMGL_ANSI;
	if ((strlen(bare) > MAX_UNTIMED ? demangle_in_time : demangle)(&shown, bare, options))
		return must(strndup(shown.text, shown.length));
	return must_format("%.*s" ELLIPSIS, MAX_SHOWN - (int)strlen(ELLIPSIS), shown.text);
}

/**
 * symbol_name_compare() - choose between two names of one function
 * @a: one
 * @b: the other
 *
 * "malloc" is plainer than "__libc_malloc", and "open" than "open64".
 *
 * Return: a negative number if @a is the plainer, a positive one if @b is, and otherwise 0.
 */
int symbol_name_compare(const char *a, const char *b)
{
	return (int)strspn(a, "_") - (int)strspn(b, "_") ?:
	       (int)bare_length(a) - (int)bare_length(b);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * A mangled name can refer to its own earlier parts, so a few hundred bytes can stand for
 * terabytes. cplus_demangle() would try to hold them all. The demanglers behind it hand over a
 * piece at a time, but cannot be told to stop, so we leave them by longjmp(). That loses at most
 * one identifier of Rust's, as they keep all else on the stack.
 */
#include <setjmp.h>

#include "system/symbol_name.h"
#include "util/util.h"

#define MAX_SHOWN	4096
#define ELLIPSIS	"..."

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

	if (demangle(&shown, bare, DMGL_AUTO | DMGL_ANSI | options))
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

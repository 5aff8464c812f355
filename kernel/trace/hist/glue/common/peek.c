// SPDX-License-Identifier: GPL-2.0
/* What a filter needs to know of an address: the string there, or the function around it. */
#include <linux/kallsyms.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "../../core/env.h"
#include "scratch.h"

/* A piece that is aligned to its size lies within one page. */
#define PIECE_BYTES 64

bool hist_strings_readable(void)
{
	return true;
}

/* A module has no strncpy_from_kernel_nofault(), nor its twin for user space. */
static bool copy_string(char *to, unsigned long from, bool is_user)
{
	for (size_t done = 0, size; done < HIST_MAX_PEEK; done += size, from += size) {
		size = min_t(size_t, PIECE_BYTES - from % PIECE_BYTES, HIST_MAX_PEEK - done);
		if (is_user ? copy_from_user_nofault(to + done, (void __user *)from, size) :
			      copy_from_kernel_nofault(to + done, (void *)from, size))
			return false;
		if (memchr(to + done, 0, size))
			break;
	}
	to[HIST_MAX_PEEK - 1] = '\0';
	return true;
}

char *hist_string_get(unsigned long address, bool is_user)
{
	char *string = hist_scratch_top();

	if (!hist_scratch_take(string, HIST_MAX_PEEK))
		return NULL;
	if (copy_string(string, address, is_user))
		return string;
	hist_scratch_return(string);
	return NULL;
}

void hist_string_put(char *string)
{
	hist_scratch_return(string);
}

/* No exported function looks up a name. */
unsigned long hist_symbol_address(const char *name)
{
#ifdef MODULE
	return 0;
#else
	return kallsyms_lookup_name(name);
#endif
}

/* A symbol prints as "name+0x10/0x80", and an address without one as a bare number. */
bool hist_symbol_range(unsigned long address, unsigned long *start, unsigned long *size)
{
	char text[KSYM_SYMBOL_LEN] = "";
	unsigned long offset;
	const char *plus;

	sprint_symbol(text, address);
	plus = strchr(text, '+');
	if (!plus || sscanf(plus, "+%lx/%lx", &offset, size) != 2)
		return false;
	*start = address - offset;
	return true;
}

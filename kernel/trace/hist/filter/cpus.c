// SPDX-License-Identifier: GPL-2.0
/* Reads and compares sets of CPUs. synthctl has no cpulist_parse(), so this has its own. */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "cpus.h"

static bool skip(const char **text, char wanted)
{
	if (**text != wanted)
		return false;
	++*text;
	return true;
}

/* "N" is the last CPU. */
static bool read_number(const char **text, u64 *number)
{
	*number = hist_nr_cpus() - 1;
	if (!isdigit(**text))
		return skip(text, 'N');
	for (*number = 0; isdigit(**text) && *number <= U32_MAX; ++*text)
		*number = *number * 10 + **text - '0';
	return *number <= U32_MAX;
}

/* Reads "3", "0-7" or "all". After the last two, ":2/4" takes the first two of every four. */
static bool read_range(unsigned long *cpus, const char **text)
{
	u64 first = 0, last = hist_nr_cpus() - 1, taken = 1, period = 1;
	bool is_range = true;

	if (!strncasecmp(*text, "all", strlen("all"))) {
		*text += strlen("all");
	} else {
		if (!read_number(text, &first))
			return false;
		last = first;
		is_range = skip(text, '-');
		if (is_range && !read_number(text, &last))
			return false;
	}
	if (is_range && skip(text, ':') &&
	    !(read_number(text, &taken) && skip(text, '/') && read_number(text, &period)))
		return false;
	if (first > last || last >= hist_nr_cpus() || !period || taken > period)
		return false;
	for (u32 cpu = first; cpu <= last; cpu++) {
		if ((cpu - (u32)first) % (u32)period < taken)
			cpus[cpu / BITS_PER_LONG] |= BIT(cpu % BITS_PER_LONG);
	}
	return true;
}

static bool separates(char byte)
{
	return byte == ',' || isspace(byte);
}

/**
 * hist_cpus_parse - read a list of CPUs
 * @cpus: is empty, and gets them
 * @list: ranges with commas or spaces between them, up to a '}'
 *
 * Return: whether the list is valid.
 */
bool hist_cpus_parse(unsigned long *cpus, const char *list)
{
	if (*list == '}')
		return false;
	for (;;) {
		while (separates(*list))
			list++;
		if (*list == '}')
			return true;
		if (!read_range(cpus, &list) || (*list != '}' && !separates(*list)))
			return false;
	}
}

/**
 * hist_cpus_sole - find the only member of a set
 * @cpus: the set
 *
 * Return: that CPU, or -1 if there are none or several.
 */
int hist_cpus_sole(const unsigned long *cpus)
{
	int sole = -1;

	for (unsigned int cpu = 0; cpu < hist_nr_cpus(); cpu++) {
		if (!hist_cpus_have(cpus, cpu))
			continue;
		if (sole >= 0)
			return -1;
		sole = cpu;
	}
	return sole;
}

/* Returns a word of a recorded mask, without the bits of CPUs that cannot exist. */
static unsigned long mask_word(const void *mask, size_t bytes, unsigned int index)
{
	unsigned int left = hist_nr_cpus() - index * BITS_PER_LONG;
	unsigned long word = 0;

	if (index < bytes / sizeof(word))
		word = get_unaligned((const unsigned long *)mask + index);
	return left < BITS_PER_LONG ? word & (BIT(left) - 1) : word;
}

/**
 * hist_cpus_equal - compare a set with a cpumask in a record
 * @cpus: the set
 * @mask: the cpumask
 * @bytes: its size
 *
 * Return: whether they have the same CPUs.
 */
bool hist_cpus_equal(const unsigned long *cpus, const void *mask, size_t bytes)
{
	for (unsigned int i = 0; i < BITS_TO_LONGS(hist_nr_cpus()); i++) {
		if (cpus[i] != mask_word(mask, bytes, i))
			return false;
	}
	return true;
}

/**
 * hist_cpus_meet - intersect a set with a cpumask in a record
 * @cpus: the set
 * @mask: the cpumask
 * @bytes: its size
 *
 * Return: whether any CPU is in both.
 */
bool hist_cpus_meet(const unsigned long *cpus, const void *mask, size_t bytes)
{
	for (unsigned int i = 0; i < BITS_TO_LONGS(hist_nr_cpus()); i++) {
		if (cpus[i] & mask_word(mask, bytes, i))
			return true;
	}
	return false;
}

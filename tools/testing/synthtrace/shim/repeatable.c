// SPDX-License-Identifier: GPL-2.0
/* Random numbers and symbols that are the same on every run */

/* Follows srand48(). */
u64 get_random_u64(void)
{
	u64 high = (u32)mrand48();

	return high << 32 | (u32)mrand48();
}

int sprint_symbol(char *buffer, unsigned long address)
{
	return sprintf(buffer, "%pS", (void *)address);
}

int sprint_symbol_no_offset(char *buffer, unsigned long address)
{
	return sprintf(buffer, "%ps", (void *)address);
}

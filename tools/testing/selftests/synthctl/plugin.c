// SPDX-License-Identifier: GPL-2.0
/* A library for chains.c. The build gives NAME. */
void enter(void (*function)(void));

static __attribute__((noipa)) void NAME(void (*function)(void))
{
	function();
}

void enter(void (*function)(void))
{
	NAME(function);
}

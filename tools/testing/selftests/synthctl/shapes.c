// SPDX-License-Identifier: GPL-2.0
/* A library whose functions have the symbols that a C++ compiler would give them. */
#define CALLED(symbol) __asm__(symbol) __attribute__((noipa))

int area_of_int(int n) CALLED("_ZN5shape6Circle4areaEi");
int area_of_two(int n, char unit) CALLED("_ZN5shape6Circle4areaEic");
int name(void) CALLED("_ZN5shape4nameB5cxx11Ev");

int area_of_int(int n) { return 3 * n * n; }
int area_of_two(int n, char unit) { return n + unit; }
int name(void) { return 7; }

static __attribute__((constructor)) void run(void)
{
	area_of_int(1);
	area_of_two(1, 'm');
	area_of_two(2, 'm');
	for (int i = 0; i < 3; i++)
		name();
}
